# What the detector looks for in homes and offices, by how often each thing is met there.
# Where a box fits two names about equally, the commoner one wins.
common: [
  chair, door, window, table, trash can, pillow, picture, cabinet, monitor, desk, box, shelf,
  office chair, towel, sink, couch, lamp, backpack, bed, mirror, plant, bookshelf, radiator,
  curtain, whiteboard, books, kitchen cabinet,
]
usual: [
  toilet paper, clothes, bottle, stool, coffee table, keyboard, toilet, armchair, nightstand,
  recycling bin, bag, shoes, dresser, computer tower, file cabinet, tv, telephone, cup,
  refrigerator, microwave, end table, shower curtain, jacket, kitchen counter,
  paper towel dispenser, bathtub, bathroom vanity, printer, soap dispenser, laptop, suitcase,
  stove, ottoman, person,
]
rare: [
  mini fridge, laundry hamper, blanket, coffee maker, fan, copier, light switch, tissue box, bench,
  wardrobe closet, storage bin, range hood, bulletin board, shower, blackboard, basket,
  ceiling light, mouse, dumbbell, ball, sign, tv stand, stairs, bucket, rug, clock, dish rack,
  dishwasher, paper, paper towel roll, guitar, fire extinguisher, water cooler, scale, pillar,
  blinds, piano, tray, cart, ladder, hat, plate, washing machine, broom, bowl, speaker,
  clothes dryer, oven, coat rack, toaster, bicycle, kettle, vacuum cleaner, stuffed animal,
  projector, projector screen, ironing board, vase, fireplace, treadmill, umbrella,
  remote control, headphones, cooking pot, crib, wheelchair, air conditioner, vending machine,
  dog, cat,
]

# How the model is asked, where a name alone might mean something else.
asked_as:
  picture: [picture frame, poster]
  shelf: [shelving unit]
  cabinet: [cabinet, cupboard]
  trash can: [trash can, wastebasket]
  monitor: [computer monitor]
  keyboard: [computer keyboard]
  mouse: [computer mouse]
  tv: [television]
  plant: [houseplant]
  books: [book, row of books]
  box: [box, cardboard box]
  file cabinet: [filing cabinet]
  computer tower: [computer case, desktop computer tower]
  wardrobe closet: [wardrobe]
  fan: [electric fan]
  copier: [photocopier]
  scale: [bathroom scale]
  speaker: [loudspeaker]
  blinds: [window blinds]
  paper: [sheet of paper]
  kitchen counter: [countertop]
