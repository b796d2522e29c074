# Labels swapped into rooms, so that the model matches words and does not memorise classes.
# Every tenth is held out of training.
novel: [
  forklift, pallet, conveyor, lathe, drill press, toolbox, charging dock, workstation, server rack, aquarium,
  wheelchair, stretcher, crib, stroller, treadmill, jukebox, statue, mannequin, kiosk, turnstile,
  elevator, escalator, barrel, cone, generator, compressor, centrifuge, microscope, incubator, fume hood,
  freezer, safe, locker, podium, easel, drum, violin, cello, harp, telescope,
  dog, cat, horse, elephant, giraffe, zebra, bear, bird, cow, sheep,
  car, truck, bus, boat, motorcycle, airplane, train, scooter, skateboard, surfboard,
  umbrella, tie, frisbee, kite, sports ball, tennis racket, wine glass, fork, knife, spoon,
  banana, apple, sandwich, broccoli, pizza, cake, remote, scissors, teddy bear, hair drier,
  fire hydrant, parking meter, traffic light, dog bed, cat tree, litter box, christmas tree, pool table, bean bag, hammock,
  piano, fireplace, fountain, robot arm, 3d printer, router, projector, tripod, camera, blender,
  kettle, grill, lawn mower, wheelbarrow, shovel, tent, trampoline, swing, dartboard, globe,
  oxygen tank, defibrillator, cash register, shopping cart, atm, mailbox, trolley, sewing machine, humidifier, shredder]

qualities:
  large: [big, large, bigger, larger, biggest, largest]
  small: [small, little, smaller, smallest, tiny]
  tall: [tall, taller, tallest]
  short: [short, shorter, shortest]
  long: [long, longer, longest, wide, wider, widest]
  high: [higher, highest, upper, top]
  low: [lower, lowest, bottom]
  dark: [dark, darker, darkest]
  light: [lighter, lightest, brighter, light colored]

# Words that join a sentence's parts. None comes from a held-out phrasing.
fragments:
  the: [the, the, the, the, the, that, our, my]
  is: ["", "", that is, which is, "that's", located, placed, positioned, situated, parked, sitting, standing,
    lying, found, that lies, which lives, that rests, "you'll find", you will notice, you should spot, we keep,
    i left, we put, someone placed, that happens to be, which should be, that ended up, that seems to be,
    ", the one", ", i mean the one", ", you know, the one", ", it is", "uh,", just, currently, somewhere, that is directly]
  near: [by, near, next to, beside, close to, right by, not far from, in the vicinity of, up against, around, adjacent to, near to]
  closest: [closest to, nearest to, nearest, closer to, nearer to, the closest to, least far from, the shortest distance from]
  farthest: [farthest from, furthest from, furthest away from, further from, the farthest from, most distant from, the longest way from]
  here: [here, there, over here, around here, up there, down there, out there, somewhere]

# Words that say nothing a box could show.
asides: [old, new, nice, lovely, usual, wooden, plastic, stupid, favorite, comfy, main, spare]

# What a detector trained on COCO calls ScanNet's things. It sees no others.
coco:
  chair: [chair, office chair, armchair, folded chair, sofa chair]
  couch: [couch]
  bed: [bed, mattress]
  dining table: [table, dining table, round table, coffee table]
  tv: [tv, monitor]
  laptop: [laptop]
  keyboard: [keyboard]
  mouse: [mouse]
  toilet: [toilet]
  sink: [sink]
  refrigerator: [refrigerator, mini fridge]
  microwave: [microwave]
  oven: [oven, stove]
  toaster: [toaster]
  book: [book, books]
  clock: [clock]
  vase: [vase]
  potted plant: [plant, potted plant]
  bottle: [bottle, water bottle]
  cup: [cup]
  bowl: [bowl]
  backpack: [backpack]
  handbag: [bag, purse]
  suitcase: [suitcase, luggage]
  bench: [bench]
  bicycle: [bicycle]
  person: [person]
  teddy bear: [teddy bear]
  umbrella: [umbrella]
