# Orders in a home that lean on rooms, on the speaker, or on what was just said.

household:
  - "<opening>^(<go> <manner>(to|into)|<go_to>|wait in) <room_by_contents><closing>"
  - "(||<hello>)^<wanted> ((in|in|over in|back in) <room>|(at|by|near) <simple>|<side_of> <simple>)<closing>"
  - "<opening>^<stand_at> (|<length> )<side_of> ([HERE (me|me|us)]|[THERE (it|it|that|them)])<closing>"
  - "<opening>^(<verb_of_place> (|just |right |somewhere )<side_of>|<go> (over |round |around |up |)to the <face_of>) <simple><closing>"
  - "<opening>^(<verb_of_place> (|just |right |somewhere )<side_of>|<go> (over |round |around |up |)to the <face_of>) <plain><closing>"
  - "<opening>(||^<place><then>)^<facing><closing>"
  - "<opening><in_reverse><closing>"
  - "<opening>^(<to_room>|<go> to <room_by_contents>)(,|) (and|and|and then|then) ^(find|look for|wait by|stand by|go to|park at|<stand_at> <side_of>) <plain><closing>"
  - "<opening>(<partly_placed>|^[UNABLE <nowhere>])<closing>"
  - "(||<hello>)^(<once_more>|<once_more>|<go_on>|<go_on>|<come_back>)(|||, please| please| now)"
  - "<opening>^<go> to (<plain>(,|) (but |)not (the one in <room>|the [ROOM <room_name>] one|in <room>)|<plain> [DESCRIPTION that (isn't|is not)] in <room>|<plain>(,|) the one in <room>|<plain> in the [ROOM other (room|bedroom|bathroom)])<closing>"
  - "<opening>^(<go> <manner>to |<go> to |)[DESCRIPTION (the|the|the|my)] [ROOM <room_name>] [NOUN <noun>]<closing>"
  - "<opening>^(<shift> (<direction> <fraction>|<fraction> <direction>)|<shift> [MOVE (forward|backward|ahead)]|<go> (into|in|inside|through to|on into) <room>|(<verb_of_place>|be) (in|inside) <room>)<closing>"
wanted: ["(i need you|i want you|we need you|i could use you|you're needed|you are wanted|can i have you|you should be|you belong|your place is|i'll meet you|see you)"]
verb_of_place: ["<stand_at>", "(go round|come round|go around|get|slip|move up|line up|come and wait|hide|sit|settle|put yourself|take up position|find a spot|pull in|hang out|roll)"]
side_of:
  - "[FRONT (in front of|in front of|opposite|across from|facing)]"
  - "[BEHIND (behind|behind|at the back of)]"
  - "[BESIDE (next to|beside|alongside)]"
  - "(to the|on the|at the) ([LEFT left (|side )of]|[RIGHT right (|side )of])"
  - "(on the|at the) [OPPOSITE (other|far|opposite) side of]"
face_of: ["([FRONT front of]|[BEHIND (back|rear) of]|[LEFT left (|side )of]|[RIGHT right (|side )of]|[FOOT (foot|end) of]|[OPPOSITE (other|far|opposite) (side|side|end) of])"]
contents: ["(the|the|a|my) (|||<quality> )[LANDMARK <noun>]"]
room_by_contents:
  - "the [ROOM (room|room|room|bedroom|bedroom|bathroom|office|<room_name>)] [DESCRIPTION ((with|with|that has|which has) <contents>(||| in it| and <contents>)|where <contents> is)]"
facing:
  - "[FACING (face|turn to face|turn and face|turn towards|turn toward|look at|look towards|point at|rotate to face)] (<plain>|<plain>|<simple>|[HERE me]|[THERE it])"
in_reverse:
  - "[REVERSED before] (you go|going|you head|heading|you drive) to ^(<plain>|<room>)(,|) ^(<go> to|visit|stop by) (<plain>|<room>)(|| first)"
  - "^<go> to (<plain>|<room>)(,|) (|but only |)[REVERSED after] (you've been to|you have been to|going to|visiting|you visit|you go to|) ^(<plain>|<room>)"
  - "^<go> to (<plain>|<room>)(,|) [REVERSED but first] ^(|<go> to |visit )(<plain>|<room>)"
  - "^<go> to (<plain>|<room>) before (you go to|going to|heading to|) ^(<plain>|<room>)"
  - "(after going to|after visiting|start with|start at|begin at) ^(<plain>|<room>)(,|, then|, and then) ^(<go> to|finish at|end at) (<plain>|<room>)"
partly_placed:
  - "(<go> to|wait in|stand at|park in) ^[UNABLE (the|a) (corner|far end|end|edge|back|far corner|other end)] of ^<room>"
  - "(<go> to|wait at|stand at) ^[UNABLE the (head|top)] of ^[DESCRIPTION the (|<quality> )[NOUN (bed|bed|table)]]"
  - "(go|get|park|hide|drive) ^[UNABLE (under|underneath|on top of|onto)] ^<plain>"
nowhere:
  - "(wait|stand|stay|park|stop) (outside|just outside|outside of) <room>"
  - "(leave|exit|come out of|go out of|drive out of) (<room>|this room)"
  - "(<go> to|visit|check) ((every|each) (room|<common>|<room_name>)|(all the|both|all|all of the) (rooms|bedrooms|<plural>))"
  - "<go> to (either |)(<plain>|<room>) or (to |)(<plain>|<room>)"
  - "(move|go|drive) (further|farther|a bit|a little|<length>|) away from (me|<plain>)"
once_more:
  - "[AGAIN (do (that|it) again|same again|the same again|and again|repeat that move|do the same)]"
  - "(|go |move |turn |just |and |keep going )[AMOUNT (a bit|a little|a little bit|a tad|slightly)] [AGAIN (more|further|farther)]"
  - "[AGAIN (more|further|some more|go further|turn more)]"
go_on: ["[RESUME (ok go|okay go|go now|you can go(| now| on| again)|you may go on|off you go|go on now|all clear|it's clear now|start again|get going|get moving|start moving again|on you go)]"]
come_back: ["(come [BACK back]|(go|go back|return|head back|get) to [HOME your (dock|charger|charging station|station|spot|place)])"]
fraction: ["[AMOUNT ((three quarters|a quarter|a third|two thirds) of a (metre|meter|foot)|<number> (feet|foot) (and |)<number> inches|<number> (metre|meter|metres) <number> (cm|centimetres))]"]

first_name: ["(fred|alice|bob|charlie|sam|alpha|bravo|oscar|lucy|max|kevin|bertha|george|olive|a|b)"]
rooms: ["[ROOM (rooms|rooms|bedrooms|bathrooms|offices|kitchens)]"]
it: ["[THERE (it|it|that)]"]
close_to: ["[DIRECTION (next to|near|beside|by|close to|around|under|underneath|below|above|over)]"]
