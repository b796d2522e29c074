# Names for one thing. The first is ScanNet's; the others are what people and detectors also say.
synonyms:
  - [couch, sofa, settee]
  - [refrigerator, fridge]
  - [mini fridge, mini refrigerator]
  - [tv, television, tv set, telly, tvmonitor]
  - [trash can, trash bin, garbage can, bin, trashcan, wastebasket, rubbish bin, garbage bin, dustbin, waste bin, trash]
  - [recycling bin, recycle bin]
  - [nightstand, night stand, bedside table, night table]
  - [end table, side table]
  - [plant, potted plant, houseplant, pottedplant]
  - [table, dining table, diningtable]
  - [picture, painting, photo, artwork]
  - [bookshelf, bookcase, book shelf, bookshelves]
  - [shelf, shelves, shelving unit]
  - [cabinet, cupboard, cabinets]
  - [kitchen cabinet, kitchen cupboard, kitchen cabinets]
  - [file cabinet, filing cabinet]
  - [dresser, chest of drawers, drawers]
  - [wardrobe closet, wardrobe, closet, armoire]
  - [monitor, computer monitor, screen, computer screen]
  - [computer tower, computer, pc]
  - [laptop, laptop computer]
  - [telephone, phone, cell phone]
  - [pillow, cushion]
  - [curtain, curtains, drapes]
  - [armchair, arm chair, easy chair]
  - [office chair, desk chair, swivel chair]
  - [ottoman, footstool]
  - [backpack, rucksack]
  - [suitcase, luggage]
  - [bag, handbag]
  - [bathtub, tub, bath]
  - [sink, basin, washbasin]
  - [toilet, loo, wc]
  - [stove, cooker, stovetop]
  - [microwave, microwave oven]
  - [washing machine, washer]
  - [radiator, heater]
  - [whiteboard, white board, dry erase board]
  - [blackboard, chalkboard]
  - [copier, copy machine, photocopier]
  - [kitchen counter, counter, countertop, worktop]
  - [coffee maker, coffee machine]
  - [laundry hamper, hamper, laundry basket]
  - [bicycle, bike]
  - [cup, mug]
  - [mat, floor mat, rug, carpet]
  - [door, doorway, doors]
  - [book, books]
  - [clothes, clothing]
  - [person, human]
  - [stairs, staircase]

# Kinds of a thing whose names do not end in that thing's name.
kinds:
  chair: [armchair]
  table: [nightstand]
  shelf: [bookshelf]
  board: [whiteboard, blackboard]
  trash can: [recycling bin]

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
