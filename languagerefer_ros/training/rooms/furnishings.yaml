# What rooms of a family home hold. ScanNet is mostly flats, hotels and offices, and has few such.
# Each number is a thing's mean count. Things with a count of 1 or more are always there.
dining room:
  {dining table: 1, chair: 5, cabinet: 0.4, sideboard: 0.3, picture: 0.9, plant: 0.4, vase: 0.4,
   chandelier: 0.3, lamp: 0.2, window: 0.7, curtain: 0.3, door: 0.4, mat: 0.2, mirror: 0.1,
   candle: 0.2, bowl: 0.2, plate: 0.3, radiator: 0.2, shelf: 0.2, armchair: 0.2, bench: 0.1}
hallway:
  {door: 1.6, shoe rack: 0.45, coat rack: 0.45, shoes: 0.3, umbrella: 0.15, mat: 0.4, mirror: 0.3,
   picture: 0.8, stairs: 0.25, handrail: 0.2, bench: 0.2, console table: 0.2, plant: 0.2,
   coat: 0.2, radiator: 0.15, light switch: 0.2}
laundry room:
  {washing machine: 1, dryer: 0.6, clothes dryer: 0.2, laundry hamper: 0.6, ironing board: 0.3,
   shelf: 0.5, sink: 0.25, cabinet: 0.3, laundry detergent: 0.3, vacuum cleaner: 0.2, door: 0.6}
living room:
  {couch: 1, coffee table: 0.7, tv: 0.8, tv stand: 0.5, armchair: 0.8, lamp: 0.8, plant: 0.6,
   pillow: 0.9, bookshelf: 0.4, mat: 0.4, picture: 0.9, fireplace: 0.2, end table: 0.4, piano: 0.1,
   remote: 0.2, window: 0.8, curtain: 0.4, door: 0.4}
bedroom:
  {bed: 1, nightstand: 0.9, lamp: 0.8, wardrobe closet: 0.6, dresser: 0.5, pillow: 0.9, desk: 0.25,
   chair: 0.35, mirror: 0.2, bench: 0.1, picture: 0.6, window: 0.8, curtain: 0.4, door: 0.6}
kitchen:
  {refrigerator: 1, stove: 0.8, oven: 0.5, sink: 0.9, kitchen counter: 0.9, kitchen cabinet: 0.9,
   microwave: 0.6, dishwasher: 0.5, kettle: 0.3, toaster: 0.3, coffee maker: 0.3, trash can: 0.6,
   kitchen island: 0.2, stool: 0.4, dining table: 0.25, chair: 0.8, window: 0.6, door: 0.4}
