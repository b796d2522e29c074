# Words that stand before a thing's name. They are training examples, written by a model: the robot
# never looks a word up here. A quarter of the words is held out, half for `dev` and half for `test`.

# They leave the thing what it is, and say nothing that a box or a mean colour could deny.
harmless: [
  old, new, nice, lovely, usual, stupid, favorite, favourite, comfy, main, spare, good, fancy, cheap, expensive,
  ugly, pretty, beautiful, cute, plain, simple, modern, antique, vintage, ancient, shabby, worn, worn out, battered,
  broken, wobbly, creaky, squeaky, noisy, quiet, dusty, dirty, filthy, clean, messy, tidy, cluttered, empty, full,
  heavy, sturdy, solid, flimsy, soft, hard, cozy, cosy, comfortable, fluffy, smooth, rough, shiny, glossy, matte,
  wooden, wood, plastic, metal, metallic, steel, stainless steel, iron, chrome, aluminum, glass, leather, fabric,
  cloth, velvet, wicker, rattan, bamboo, oak, pine, walnut, teak, mahogany, marble, stone, ceramic, porcelain, mesh,
  cardboard, canvas, padded, upholstered, cushioned, painted, polished, varnished, striped, patterned, floral, checkered,
  round, square, rectangular, oval, curved, flat, narrow, slim, thin, thick, deep, boxy, chunky, bulky, compact,
  damn, darn, bloody, silly, blasted, trusty, handy, useful, useless, regular, normal, ordinary, standard, actual, real,
  proper, same, only, one and only, whole, shared, common, communal, family, house, household, everyday, brand new,
  second hand, used, rusty, scratched, stained, sticky, smelly, wet, dry, warm, cold, cool, funny, weird, strange, odd,
  stylish, elegant, classic, retro, rustic, sleek, posh, lousy, awful, horrible, wonderful, great, best, decent, fine,
  good old, nice new, dear old, ikea, electric, portable, movable, adjustable, open, closed, unused, lonely, familiar,
  precious, beloved, wretched, rickety, tatty, grubby, spotless, colorful, decorative, ornate, minimalist, traditional]

# Harmless where the room has only one of the kind.
sizes: [big, large, huge, giant, massive, enormous, great big, big old, small, little, tall, long, wide, low, short, oversized]

# They make any thing another kind of thing.
changing: [
  toy, doll, "doll's", dollhouse, model, miniature, lego, pretend, play, fake, dummy, origami, clay, gingerbread,
  chocolate, inflatable, blow up, barbie, puppet, replica, virtual, imaginary, cartoon, 3d, laser, solar, magic,
  dog, puppy, cat, kitten, pet, bird, parrot, budgie, hamster, rabbit, bunny, guinea pig, ferret, fish, turtle,
  tortoise, lizard, snake, reptile, chicken, duck, horse, pony, goat, pig, cow, sheep, rat, squirrel, bee, ant, insect,
  monkey, hedgehog, pigeon, frog, spider, gerbil, canary, animal, doggy, kitty,
  car, truck, boat, airplane, bus, train, bike, motorcycle, tractor, caravan, submarine, rocket, helicopter, ambulance,
  camping, beach, garden, patio, pool, picnic, fishing, ski, golf, tennis, hockey, bowling, surf, circus, carnival,
  dentist, dental, barber, surgical, hospital, medical, x ray, lab, chemical, welding, soldering, sewing, knitting,
  pottery, tattoo, massage, tanning, church, wedding, christmas, halloween, easter, birthday, funeral,
  baby, toddler, infant, flower, herb, vegetable, wine, beer, cheese, pizza, ice cream, cigar, candy, popcorn,
  gun, ammo, tool, paint, cement, sand, coal, compost, diesel, oxygen, battery, robot, drone, satellite, stamp, coin]

# For some kinds of thing: [names that still mean it, names that make it something else].
compounds:
  table: [[dining, kitchen, dinner, breakfast, work, meeting, conference, study, folding, writing, eating, lunch, dining room, living room, craft, reading],
    [pool, snooker, billiard, ping pong, foosball, changing, operating, air hockey, poker, water, saw, light, periodic, ironing, examination, roulette, drafting]]
  chair: [[dining, kitchen, desk, office, computer, swivel, rolling, folding, reading, lounge, guest, visitor, gaming, study, work, meeting, side, accent],
    [high, wheel, deck, shower, potty, barber, dentist, stair, sedan, lifeguard, massage, hanging, bean bag, push, salon, commode]]
  bed: [[double, single, queen, king, twin, guest, queen size, king size, unmade, master, bedroom, platform, full size],
    [flower, sun, tanning, river, sea, truck, camp, air, nail, garden, print, test, sofa, travel, bunk]]
  couch: [[living room, lounge, sectional, corner, two seater, three seater, tv, sleeper, family room, reclining, l shaped], [air, outdoor, therapy, porch, foam]]
  desk: [[computer, writing, work, office, study, standing, corner, home office, school, homework, l shaped], [mixing, lap, help, check in, ticket, sound, news, dj]]
  printer: [[office, laser, inkjet, network, color, desktop, photo, wireless], [3d, label, receipt, resin, barcode, badge, ticket, t shirt, braille, metal 3d, card, filament]]
  refrigerator: [[kitchen, double door, food, american, upright], [wine, beer, medicine, vaccine, drinks, camping, makeup, sample, blood, cigar, bait, car]]
  door: [[room, entrance, entry, exit, interior, sliding, swing, front], [cat, dog, oven, fridge, trap, car, microwave, dishwasher, cage, vault, garage, dryer, freezer]]
  window: [[bay, sash, outside, side, picture, double, sliding], [car, browser, oven, ticket, shop, serving, roof, aquarium]]
  sink: [[kitchen, bathroom, pedestal, hand, double, washing up, vanity], [heat, mop, camping, hair, darkroom]]
  lamp: [[floor, table, desk, reading, bedside, standing, night, standard, led], [lava, heat, street, oil, grow, uv, bike, fog, gas, nail, salt, head, sun]]
  trash can: [[kitchen, office, pedal, waste, bathroom, paper, swing top], [compost, diaper, sharps, biohazard, bread, toy, ash, grain, battery, donation, salt]]
  cabinet: [[storage, kitchen, wall, corner, office, side, supply, floor, base], [gun, arcade, speaker, fuse, key, fume, server, drinks, pinball, trophy, first aid]]
  shelf: [[book, storage, wall, corner, floating, display, office], [oven, fridge, ice, spice, parcel, dishwasher, freezer]]
  box: [[storage, packing, moving, shipping, delivery, shoe], [fuse, litter, mail, juke, music, lunch, sand, jewelry, ballot, phone, gear, bread, ice, match, window, breaker]]
  monitor: [[computer, pc, desktop, lcd, flat screen, display, widescreen], [baby, heart, blood pressure, air quality, glucose, energy, sleep, radiation, studio, fetal]]
  keyboard: [[computer, pc, wireless, usb, desktop, mechanical, gaming], [piano, midi, music, organ, synth, musical]]
  tv: [[flat screen, smart, living room, wall, lcd, plasma, widescreen], [pocket, security, apple, car]]
  bag: [[shopping, gym, travel, school, tote, duffel, laptop, shoulder, grocery], [bean, punching, sleeping, tea, air, golf, sand, ice, vacuum, diaper, blood]]
  pillow: [[throw, bed, couch, sofa, sleeping, scatter, feather], [pin, neck, whoopee, nursing, air, ring]]
  towel: [[bath, hand, bathroom, shower, cotton, guest, face], [paper, sanitary, tea, beach, oil]]
  picture: [[framed, wall, hanging, landscape, portrait, art], [passport, profile, motion, satellite, ultrasound, cave]]
  plant: [[house, potted, indoor, pot, leafy, office], [power, chemical, sewage, heating, aquarium, tomato, cement]]
  stool: [[bar, kitchen, counter, breakfast, shop], [step, piano, drum, milking, shower, toilet, camping]]
  bench: [[sitting, hallway, entry, seating, dining, storage], [weight, work, park, piano, potting, lab, test, shower, optical]]
  mirror: [[wall, bathroom, vanity, full length, hall, dressing, standing], [wing, rear view, hand, pocket, dental, shaving, traffic]]
  curtain: [[window, blackout, bedroom, sheer, lace, net], [shower, bead, air, stage, fire, welding, door]]
  toilet: [[bathroom, flush, guest, downstairs], [camping, chemical, cat, compost, training, potty]]
  bathtub: [[bathroom, soaking, clawfoot, corner], [hot, bird, foot, ice cream, butter, baby, eye, wash]]
  stove: [[kitchen, gas, cooking, induction], [camping, rice, pressure, slow, pellet, pocket, egg]]
  fan: [[electric, desk, floor, standing, oscillating, box, cooling], [cpu, extractor, hand, paper, radiator, football]]
  radiator: [[wall, heating, central heating, room], [car, engine, truck, aquarium, patio, water]]
  basket: [[storage, laundry, woven, wire], [bread, bike, fruit, picnic, egg, fishing, balloon]]
  mat: [[floor, area, door, entrance], [yoga, mouse, beer, place, cutting, wrestling, changing]]
  whiteboard: [[office, meeting room, wall, magnetic, classroom], [pocket, lap, fridge, interactive]]
  backpack: [[school, hiking, travel, laptop, work], [jet, vacuum, sprayer, parachute, hydration]]
  telephone: [[desk, office, landline, cordless, house], [pay, door, satellite, emergency, tin can]]
  ladder: [[step, folding, aluminium], [rope, fish, pool, loft, agility]]
  clock: [[wall, kitchen, digital, analog], [chess, punch, shot, time, oven, cuckoo]]
  bottle: [[water, drink, drinking, drinks], [gas, baby, hot water, oxygen, ink, pill, perfume]]

# After a thing's name they make it another thing: "the toilet brush" is no toilet.
heads: [
  brush, cleaner, polish, spray, wipes, remote, remote control, charger, cable, cord, plug, adapter, battery, manual,
  instructions, warranty, receipt, catalogue, brochure, magazine, key, lock, magnet, sticker, label, poster, photo,
  ornament, keyring, figurine, costume, cake, shop, store, factory, showroom, salesman, repairman, technician, delivery,
  kit, parts, screws, spares, packaging, wrapper, crate, trolley, cart, bracket, mount, filter, bulb, fuse, ink, toner,
  cartridge, paper, roll, liner, bags, plunger, sponge, soap, oil, glue, tape, timer, thermometer, sensor, alarm, camera,
  switch, controller, guide, pass, token, tag, hook, wedge, stopper, pump, hose, toy, model, sign, stand, case]

# Whose it might be. The robot knows no owner unless it was told.
owners: [
  neighbour, neighbor, next door neighbour, landlord, landlady, tenant, lodger, guest, visitor, stranger, friend,
  roommate, flatmate, boss, manager, director, secretary, receptionist, intern, colleague, coworker, janitor, cleaner,
  caretaker, plumber, electrician, postman, gardener, nanny, babysitter, doctor, nurse, dentist, patient, professor,
  principal, student, librarian, chef, cook, waiter, driver, pilot, captain, mayor, president, king, queen, priest,
  judge, lawyer, accountant, engineer, customer, client, baby, toddler, dog, cat, puppy, hamster, parrot, hotel, school,
  hospital, church, company, council, university, restaurant]
relatives: [
  mom, mum, dad, mother, father, mommy, daddy, grandma, grandpa, granny, grandad, grandmother, grandfather, nana, aunt,
  auntie, uncle, cousin, sister, brother, son, daughter, niece, nephew, wife, husband, partner, girlfriend, boyfriend,
  grandson, granddaughter, stepfather, mother in law]

# Other words for a colour that `scene/colours.py` can judge.
colours:
  red: [red, red, red, bright red, dark red, crimson, scarlet, maroon, burgundy, cherry red, reddish, ruby]
  yellow: [yellow, yellow, yellow, bright yellow, lemon, mustard, golden, yellowish, canary yellow]
  green: [green, green, green, dark green, light green, lime, emerald, mint, greenish, forest green, lime green]
  blue: [blue, blue, blue, dark blue, light blue, navy, navy blue, azure, turquoise, teal, bluish, sky blue, cobalt]
  purple: [purple, purple, purple, violet, lilac, lavender, mauve, plum, indigo]
  pink: [pink, pink, pink, hot pink, magenta, rose, fuchsia, pinkish]
  orange: [orange, orange, orange, bright orange, tangerine, amber, rust]
  white: [white, white, white, ivory, off white, snow white, whitish]
  black: [black, black, black, jet black, ebony, pitch black]
  gray: [gray, grey, gray, grey, silver, slate, greyish]
  brown: [brown, brown, brown, dark brown, chestnut, brownish]
