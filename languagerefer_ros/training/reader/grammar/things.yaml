# Words for things and rooms. generator.py explains the notation, and sets.py adds the rules that
# come from the data: <label>, <mistyped>, <novel>, <any_noun> and <described>.

noun: ["<label>", "<label>", "<label>", "<label>", "<common>", "<common>", "<common>", "<rare>", "<rare>"]
common: ["(chair|table|desk|sofa|couch|bed|fridge|sink|door|window|lamp|tv|shelf|cabinet|counter|stove|microwave|toilet|dresser|trash can|bin|plant|armchair|bookshelf|coffee table|dining table|office chair|kitchen counter|kitchen cabinet|nightstand|wardrobe|mirror|oven|washing machine|whiteboard|printer|monitor|stairs|doorway|wall|shower|bathtub|piano)"]
rare:
  - "<novel>"
  - "<novel>"
  - "(charger|charging station|dock|docking station|front door|back door|entrance|exit|water cooler|vending machine|reception desk|workbench|shoe rack|coat stand|night light|fish tank|grand piano|rocking chair|high chair|sideboard|pantry|island|breakfast bar|loading bay|drop off point|power socket|fuse box|stop sign|fire exit|ironing board|tv stand|tv set|micro wave|book case|dish washer|arm chair|coffee machine|garbage bin|laundry basket|reading corner|parking spot|cat bowl|side board|lift|hob|telly|pram|hoover)"
  - "~(credenza|chaise longue|espresso maker|hat stand|spin bike|wine cooler|futon|radiogram|plotter|bunk bed)"
plural: ["<common>s", "<label>s", "(chairs|beds|windows|tables|desks|doors|shelves|sofas|lamps|boxes|benches|people|plants)"]
small: ["(mug|cup|book|phone|keys|remote|glasses|bottle|plate|towel|newspaper|laptop|bag|box|pillow|apple|knife|bowl|pen|wallet|parcel|tray|laundry|mail|coffee|water|beer|snack|medicine|shoes|jacket|toy|spoon|bread|pan|sponge|tomato|vase|cd|soap|papers|dishes|charger|sandwich|backpack|umbrella)", "~(stapler|thermos|slippers|tablet)"]
owner: ["(grandma|grandpa|mum|mom|dad|anna|tom|john|lisa|the cat|the dog|the baby|my sister|my son|the boss|peter|maria)'s", "~(uncle joe|priya|the nurse)'s"]
color: ["(red|blue|green|black|white|brown|gray|grey|yellow|orange|pink|purple|beige|dark|light brown|dark blue|silver|tan|gold)"]
quality: ["<color>", "<color>", "(big|small|large|little|tall|short|long|round|square|wooden|metal|glass|leather|old|new|comfy|empty|open|low|high|wide|bigger|smaller|biggest|smallest|tallest|largest|striped|broken)", "(left|right|middle|nearest|closest|farthest|furthest|leftmost|rightmost|far|front|back|top|bottom|corner|first|second|third|last|next)"]
the: [the, the, the, the, the, the, the, the, my, that, a, our, your, this]
relation: ["(by|near|next to|beside|close to|on|under|behind|in front of|above|opposite|across from|against|with|at|closest to|nearest to|nearest|farthest from|furthest from|left of|right of|to the left of|to the right of|on the left of|on the right side of|on top of|below|facing|underneath|away from)"]
that_is: ["", "", "", "", "that is ", "that's ", "which is ", "(standing|sitting|located|right|just|over) "]
landmark: ["(the|the|the|the|a|my) (|||<color> )[LANDMARK <noun>]"]
where:
  - "<that_is><relation> <landmark>"
  - "<that_is><relation> <landmark>"
  - "<that_is><relation> <landmark>"
  - "<that_is>between <landmark> and <landmark>"
  - "<relation> <landmark> <that_is><relation> <landmark>"
  - "<that_is>(on the left|on the right|on your left|on your right|to your left|to your right|to the right|to the left|on my left|on my right|behind you|in front of you|behind me|in front of me|straight ahead|ahead of you|next to you|closest to you|nearest to me)"
  - "<that_is>(in the corner|in the middle|in the middle of the room|across the room|over there|at the far end|on the other side of the room|in this room|in the back|on the floor|at the end|second from the left)"
  - "(with|that has) (a|the) [LANDMARK <small>] (on it|on top|next to it|in it)"
  - "(where i (sit|work|read|left my bag)|you (saw|passed) (before|earlier)|that (faces|is facing|touches) <landmark>)"
  - "(that is |)not (by|near|next to) <landmark>"
head: ["[NOUN <noun>]", "[NOUN <noun>]", "<quality> [NOUN <noun>]"]
plain: ["[DESCRIPTION <the> <head>]"]
thing:
  - "<plain>"
  - "<plain>"
  - "<plain>"
  - "<plain>"
  - "[DESCRIPTION <the> <head> <where>]"
  - "[DESCRIPTION <the> <head> <where>]"
  - "[DESCRIPTION <the> <head> <where>]"
  - "[DESCRIPTION (<head>|<owner> [NOUN <noun>]|the <quality> <color> [NOUN <noun>]|the [NOUN <plural>])]"
room_name:
  - "(kitchen|bedroom|bathroom|living room|office|dining room|hallway|study|lounge|hall)"
  - "(kitchen|bedroom|bathroom|living room)"
  - "(corridor|garage|laundry room|guest room|master bedroom|conference room|meeting room|nursery|den|library|lobby|basement|attic|studio|lab|workshop|restroom|washroom|sitting room|family room|utility room|playroom|kids room|spare room|gym|classroom|break room|store room|copy room|foyer|balcony|home office|livingroom|bed room|bath room|tv room|guest bathroom|other room|next room|second bedroom|small bedroom|upstairs bathroom|reception|cafeteria|garden)"
  - "~(conservatory|sun room|mud room|parlour|server room|cellar)"
room: ["the [ROOM <room_name>]", "the [ROOM <room_name>]", "the [ROOM <room_name>]", "the [ROOM <room_name>]", "(my |our |)[ROOM <room_name>]", "([ROOM <owner> (room|bedroom|office)]|the [ROOM <room_name>])"]
thing_in_room:
  - "<thing> (in|in|in|that is in|that's in|over in|inside|of|from) <room>"
  - "<plain> in <room>"
  - "[DESCRIPTION the] [ROOM (bedroom|bathroom|living room|hallway|study|lounge|guest room|garage|hall)] [DESCRIPTION [NOUN <noun>](||| <where>)]"
  - "[DESCRIPTION the] [ROOM (kitchen|office|bedroom|bathroom)] [NOUN (sink|table|door|window|lamp|trash can|bin|fridge|printer|mirror|shelf|plant|desk|tv|couch)]"
  - "[DESCRIPTION the] [ROOM <room_name>('s|)] [NOUN (door|window|lamp|table|sofa|sink|shelf)]"
  - "<plain> in <room> [DESCRIPTION <where>]"
object: ["<thing>", "<thing>", "<thing>", "<thing>", "<thing>", "<thing_in_room>", "<described>"]
simple: ["<plain>", "<plain>", "<plain>", "<thing>", "<thing>", "<thing_in_room>"]

number: ["(one|two|three|four|five|six|eight|ten|twelve|fifteen|twenty|1|2|3|4|5|10|20|30|50|1.5|0.5|2.5|fifty|twenty five|one and a half|two more|a couple of|a few|three or four)"]
length: ["[AMOUNT (<number> (feet|feet|foot|meters|metres|meter|metre|m|cm|centimeters|inches|steps|yards|ft|paces)|<number> (feet|meters|metres)|a (meter|metre|foot|step|yard)|half a (meter|metre|foot)|(1|2|3|0.5|50|30)(m|cm|ft)|a (meter|foot) and a half)]"]
about: ["", "", "", "", "(about|around|roughly|approximately|another|by|for|exactly) "]
little: ["[AMOUNT (a bit|a little|a little bit|slightly|a tad|a touch|a bit more|a little more|a smidge)]"]
angle: ["[AMOUNT (ninety|forty five|thirty|fifteen|ten|twenty|sixty|one hundred eighty|a hundred and twenty|one eighty|90|45|30|15|10|180|60|120|360)( degrees| degrees| degrees| degrees| deg|)]"]
