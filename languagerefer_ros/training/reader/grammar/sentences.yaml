# Whole sentences. Each rule is named after its label.

Act.ORDER:
  - "<opening><order><closing>"
  - "<opening><order><closing>"
  - "<opening><order><closing>"
  - "<opening><order><closing>"
  - "<household>"
  - "<household>"
  - "(<household>|<opening><order><closing>|<opening><order><closing>)"
  - "<order>"
  - "(||<hello>)(<cancel>(||<please>)(^<place>|^<place>|^<spot>|^<relative>)(|| instead)|^<going_to> (<object>|<room>)<closing>)"
  - "(|||<hello>)^(<thing>|<plain>|[NOUN <noun>]|<thing_in_room>|<room>|[ROOM <room_name>])(||||, please| please)"
  - "<rarer_order>"
  - "<directions>"
  - "(<directions>|<roundabout>|<roundabout>)"
  - "<to_any_name>"
  - "(<to_any_name>|<changed_mind>)"
any_name: ["[DESCRIPTION the [NOUN <mistyped>]]", "[DESCRIPTION the [NOUN <mistyped>]]", "[DESCRIPTION the [NOUN <any_noun>]]", "[DESCRIPTION ([NOUN <numbered>]|the [NOUN <any_noun> <any_noun>]|<owner> [NOUN (<any_noun>|spot|corner|place)]|the [NOUN <mistyped>] <relation> <landmark>)]"]
numbered: ["(bay|station|point|spot|dock|desk|table|aisle|shelf|waypoint|zone|gate|bed|position|checkpoint|rack) (1|2|4|7|12|25|one|two|three|five|seven|nine|twelve|a|b|c|x|alpha|3b)"]
to_any_name:
  - "^go to <any_name>"
  - "(||<hello>|<please>)^(<go> <manner>to|<go_to>|head for) <any_name><closing>"
  - "<opening>^<go> <manner>to <any_name>"
  - "^[DESCRIPTION the [NOUN <mistyped>]]"
changed_mind:
  - "(||<hello>)[CANCEL (stop|wait|halt|hold on|cancel|no wait|cancel that|never mind)](,|,|!|.| and|, now|) (||please )^(go|go|drive|head) to (<plain>|<room>)(|| instead)"
  - "(||<please>)(go|go|drive|head) to [WITHDRAWN (<plain>|<room>)](,|) [WITHDRAWN (no wait|wait|wait no|no|hang on|scratch that)](,|) ^(||to |go to )(<plain>|<room>)"
  - "[CANCEL (never mind|forget|not) the <common>](,|) ^<go> to <plain>"
  - "<opening>^((stop|wait|stand) <length> (from|away from) <plain>|(stand|wait|park) on [DESCRIPTION the [NOUN <common>]'s] ([LEFT left]|[RIGHT right]))"
directions: ["(||<leg><then>|<leg><then>|<leg><then><leg><then>)<last_leg>(||||<then>^turn <hand>|<then>^[UNABLE look (up|down)]| and face it)"]
leg:
  - "^(turn|turn|make a|hang a|take a) [TURN (left|right)]"
  - "^turn ([TURN around]|[TURN around]|<hand>)"
  - "^(take [AMOUNT (a step|a few steps|two steps)] [MOVE (forward|back|left|right)]|(walk|go|move) [MOVE (forward|straight)](|| <length>))"
  - "^[UNABLE ((walk|go) (past|around) the <common>|turn (left|right) at the <common>|(walk|go) down the (hall|hallway)|cross the room)]"
  - "^(walk|go) to <plain>"
last_leg:
  - "^(walk|go|move|head|step) (|over |up |back |across the room |across the room |forward |almost )(to|to|to face|towards|to stand at) <beside_another>"
  - "^(walk|go|move) (to the [FRONT front of]|to stand [FRONT in front of]|to the [FOOT end of]|to the [LEFT left side of]|to the [RIGHT right side of]|and stand [BESIDE next to]) <beside_another>"
  - "^turn (<hand>|[TURN around]) ^([FACING (to face|toward|towards|and face)]|to go to) <beside_another>"
  - "^[UNABLE (take|carry|bring) the <small>] ^(over |back ||)to <beside_another>"
beside_another: ["<plain>", "<plain>", "[DESCRIPTION the <head> (to the (left|right) of|on the (left|right) (|side )of|in front of|next to|behind) <landmark>]", "[DESCRIPTION the <head> (on your (left|right)|up ahead|behind you|where the [LANDMARK <small>] is|with the [LANDMARK <small>] on it)]"]
roundabout:
  - "<opening>^<go> (over |)to where <plain> is<closing>"
  - "(first |)^(<plain>|<room>)(| first)(,|) (then|and then) ^(<plain>|<room>)"
  - "<opening>^<go> to [DESCRIPTION (the (thing|place|one) (i|we|you) (sit on|sleep in|cook on|keep <item> in|watch)|whichever [NOUN <common>] is (free|closest|nearer|<color>)|any [NOUN <common>]|(something|somewhere) to sit(| on))]"
  - "<opening>^(go|stand|park) somewhere (near|by|close to) <simple>"
  - "<opening><go> to [WITHDRAWN <plain>]<change>(|make it |make that |i meant )^<plain>"
  - "(||<hello>)<cancel>^(go|drive|head|come) to (<plain>|<room>)"
  - "<opening>^<go> to <plain> and (|then )^[UNABLE <handle>]"
  - "<opening>^(<go> to [NOUN <common>]|[MOVE (move|go|drive)] <length>|turn <hand> <angle>|[TURN turn] [AMOUNT (one hundred eighty|180) degrees]|go through [DESCRIPTION (the |)[NOUN (door|doorway)]])"
rarer_order:
  - "(||<hello>)<cancel>(|i mean |i meant |i said )^(<simple>|<room>)"
  - "^(<thing>|<room>)(,|.) (go|drive|head) there<closing>"
  - "<opening>^<go> to <simple>(,|) not (|to )[WITHDRAWN the <common>]"
  - "<opening>[WITHDRAWN (<relative>|<place>)]<change>^(<relative>|<place>)"
  - "<opening>^(<spot>|<relative>)<closing>"
  - "(||<hello>)^<spot>"
  - "(instead of|rather than) [WITHDRAWN the <common>](,|) ^<go> to <simple>"
  - "^([FRONT in front of]|[BEHIND behind]|[FOOT at the foot of]) <plain>(, please| please)"
  - "^(<plain> in <room>|<plain> in <room>|<thing_in_room>)"

Act.STOP:
  - "(||<hello>)(stop|halt|freeze|wait|hold on|hold it|cancel|abort|stop moving|stop right there|stay where you are|don't move|hang on|enough|pause|stand still|never mind|forget it|cut it out|quit moving|kill the motors|come to a stop|come to a halt|go no further|stay there|cancel that|cancel the order|stop the errand|abandon that|give it a rest)<closing>"
  - "(||<hello>)(watch out|look out|careful|be careful|mind|watch|beware of)(|| the <noun>| for the <noun>|, there's a <noun>|, the <noun>)"
  - "(you're|you are) (going|heading|driving) (the wrong way|to the wrong (place|room|<common>)|too fast|into the <noun>|straight at the <noun>)"
  - "(you're|you are|you'll be) (about to|going to|gonna) (hit|crash into|run over|knock over|break|squash|fall down) (the|my) <noun>"
  - "(||<hello>|please |whatever you do, |mind you |make sure you |i said )(don't|do not|never|you must not|you shouldn't|i don't want you to|you're not allowed to|no need to|try not to|you'd better not|i'd rather you didn't|it's best not to|don't you dare) (<go> <manner>(to|near|into|towards|by)|approach|enter|touch) [NONE (<simple>|<room>)]<closing>"
  - "(||<hello>|please )(stay away from|keep away from|avoid|keep out of|stay out of|steer clear of|get away from|keep off|stay clear of|go anywhere but|anywhere except|stop going to|quit heading for|stop driving to|cancel the trip to|forget about going to|back away from|i'd stay off) [NONE (<plain>|<room>)]"
  - "(not there|not that way|that's the wrong way|this isn't where i meant|that's not where i said|where are you going|what are you doing|that's far enough|you've gone too far|you're too close|you're on my foot|that hurts|i didn't ask you to move|i never said go|nobody told you to move|there's a (step|cable|child|cat) in (the|your) way|something is in your way|the floor is wet there|you're stuck on the <common>|leave that alone|get out of there|that's dangerous)"
  - "<go> to [NONE <plain>](,|...|.) (no wait|wait|actually no|no stop|never mind|actually don't|no, don't|on second thought don't|cancel that|forget it|no, stay here|just kidding)"
  - "(stop|wait|cancel|halt|hold on)(,|!|) [NONE (<plain> is in the way|you'll hit <plain>|i need to move <plain>|not <room>|don't go to <plain>|there is <plain>|i dropped <item>|stop|i said stop|before you reach <plain>|<plain> is wet|<room> is closed)]"
  - "[NONE (<go> to <plain>(,|.) |)(watch out|careful|stop|wait|look out|no stop)(,|!) (the|my|there's a) (cat|dog|baby|cable|step|<small>|<common>)]"
  - "~[NONE (<room> is off limits|<plain> is out of bounds|desist from approaching <plain>)]"

ask: ["", "", "", "", "", "<hello>", "(|<hello>)(tell me|can you tell me|could you tell me|do you know|i wonder|please tell me|quick question|any idea|let me know|i'd like to know|remind me)(,||) "]
asked: ["", "", "", "", "", "", "(,|) (please|robot|again|exactly|right now|now|by the way)"]
around: ["", "", "", "", " (here|in here|anywhere|around|in the room|in this room|in the scene|in the image|in the house|nearby|in total)", " in <room>"]
kind: ["[DESCRIPTION (|||<color> )[NOUN <noun>]]"]
kinds: ["[DESCRIPTION (||||<color> )[NOUN <plural>]]"]
things: ["(objects|things|items)"]
anchor: ["[ANCHOR <plain>]", "[ANCHOR <plain>]", "[ANCHOR <plain>]", "[ANCHOR <simple>]", "([ROBOT you]|[SPEAKER me])"]
way:
  - "(|to the |on the |directly )[DIRECTION (left|right)](||| side| hand side) of"
  - "(||directly |just )([DIRECTION behind]|in [DIRECTION front] of|[DIRECTION ahead] of|at the [DIRECTION back] of)"
  - "([DIRECTION (left|right) in front] of|[DIRECTION (behind|in front) and to the (left|right)] of|[DIRECTION (left|right) behind]|[DIRECTION (left|right) in front] of|to the [DIRECTION (front|back|rear) (left|right)] of)"
placed: ["<way> <anchor>", "<way> <anchor>", "<way> <anchor>", "(on|to) ([ROBOT your]|[SPEAKER my]|[ANCHOR [DESCRIPTION the [NOUN <noun>'s]]]) (||own )[DIRECTION (left|right)]"]
lying: ["", "", "", "(located|standing|placed|positioned|sitting) "]
QueryKind.EXISTENCE:
  - "<ask>(is there|do you see|can you see|have you seen|do we have|have you found|did you see|does the (scene|image|room) (contain|have)|have we got|do you know of|did you notice) (a|an|a|any|the|my) <kind><around><asked>"
  - "<ask>(are there|do you see|have you seen|do we have) (any |some |)<kinds><around><asked>"
  - "<ask>(is there|do you see|have you seen) a [DESCRIPTION [NOUN <noun>] (by|near|on|next to|under) <landmark>]"
  - "(tell me|do you know) (if|whether) there is a <kind><around>"
  - "<ask>((is there|do we have|do you know of|have you found) (a|an) [ROOM <room_name>](||| here| in the house)|is (<plain>|[DESCRIPTION my [NOUN <small>]]) in <room>)<asked>"
QueryKind.ORIENTATION:
  - "<ask>(which|what|in which|in what) (way|direction|cardinal direction) (is [ANCHOR <simple>] (facing|pointing|turned|oriented)|does [ANCHOR <simple>] (face|point)|are [ROBOT you] facing|am [SPEAKER i] facing)<asked>"
  - "<ask>(what is the (orientation|heading) of [ANCHOR <simple>]|how is [ANCHOR <plain>] oriented|where is [ANCHOR <plain>] (facing|pointing))"
QueryKind.LINK:
  - "<ask>(what is|what's|what is there|what do you see|(what|which) (object|thing|item) (is|stands)|what (stands|lies)|name the object|what can you see) <lying><placed><asked>"
  - "<ask>(what is|what's|what is there|what (stands|lies)|what do you see) (<lying><placed>|<close_to> ([ANCHOR <simple>]|[ANCHOR <simple>]|[ANCHOR <it>]))<asked>"
QueryKind.RELATION:
  - "<ask>(where is|where's) <plain> <lying>(relative to|in relation to|with respect to|as seen from|compared to|from) <anchor><asked>"
  - "<ask>((in which|in what|which) direction is <plain> from <anchor>|on (which|what) side of <anchor> is <plain>|where is <plain> from [ANCHOR [DESCRIPTION the [NOUN <noun>'s]]] (point of view|perspective))"
QueryKind.COUNTING:
  - "<ask>how many <kinds>(| are there| are there| do you see| can you see| do we have| have you seen)<around><asked>"
  - "<ask>how many (<kinds>|<things>|<things>) (are|are there|are located|can you see) <placed>"
  - "<ask>(count the|what is the number of) (<kinds><around>|(<kinds>|<things>) <placed>)"
  - "<ask>how many (<kinds> (are in <room>|does <room> have)|[DESCRIPTION [NOUN <plural>] are (on|by|near|under|around|at) <landmark>])"
  - "<ask>(how many <rooms> (are there|do you know|do we have|does the house have)|(what|which) [ROOM (rooms|rooms|places|spots|names)] (do you know|are there|have you learned|have i taught you)|list (the|all|your) [ROOM (rooms|places)])<asked>"
QueryKind.TRIPLE:
  - "<ask>is [DESCRIPTION the <head>] <lying><placed><asked>"
  - "<ask>((is there|do you see|can you see) ((a|an) <kind>|anything|something)|are there (any |)<kinds>) <placed>"
QueryKind.WHERE:
  - "<ask>(where is|where's|wheres|where are|where did you (last |)see|where can i find|where did i (leave|put)|whereabouts is|(which|what) room has) (<simple>|<simple>|[DESCRIPTION my [NOUN <small>]]|<room>)<asked>"
  - "(do you know|can you tell me|tell me|any idea|i wonder|do you remember) where (<simple>|[DESCRIPTION my [NOUN <small>]]|<room>) (is|is|are|might be|went)"
  - "<ask>((in which|which|what) room is <plain>(| in)|what is the location of <plain>|i can't find [DESCRIPTION my [NOUN <small>]], where is it)"
  - "((where is|where's) <room>|<ask>((where is|where's|which room is) <it>(|| exactly| now)|where am [SPEAKER i]|which room am [SPEAKER i] in))"
QueryKind.ON:
  - "<ask>(what is|what's|whats|what is there|what do you see|what (things|objects|items) are|what's (lying|sitting|standing)|is there anything|is anything|what have we got|list what is) (on|on|on top of) [ANCHOR <simple>]<asked>"
  - "<ask>(what is|what's|what is there|what (things|furniture) (is|are)) in <room>"
  - "(tell me what is on [ANCHOR <simple>]|what does [ANCHOR <plain>] have on it|(what is|what's) on [ANCHOR <it>])"
  - "<ask>is (<plain>|[DESCRIPTION my [NOUN <small>]]|[DESCRIPTION the [NOUN <small>]]) (|still )on [ANCHOR <simple>]<asked>"
QueryKind.WHICH:
  - "<ask>(which|which|what) [DESCRIPTION [NOUN <noun>] (is <relation> <landmark>|is <relation> <landmark>|has <landmark>(| on it)|is (the |)(biggest|closest|nearest|tallest|<color>|bigger|smaller))]<asked>"
  - "<ask>which (of the [DESCRIPTION [NOUN <plural>] is <relation> <landmark>]|[DESCRIPTION [NOUN <noun>]] is in <room>|is [DESCRIPTION the (biggest|nearest|smallest) [NOUN <noun>]])"
QueryKind.COLOR:
  - "<ask>(what (colour|color) (is|are)|what's the (colour|color) of|what is the (colour|color) of|which (colour|color) is|what shade is) (<simple>|<simple>|<simple>|<it>)<asked>"
  - "(tell me|do you know) (what (colour|color) <simple> is|the (colour|color) of <simple>)"
QueryKind.DISTANCE:
  - "<ask>(how far is|how far away is|how far is it to|how far to|how close is|what's the distance to|how far are you from|how many (meters|metres|feet) to|how near is) (<simple>|<simple>|<simple>|<room>|<room>|<it>)(||| from here| away)<asked>"
  - "<ask>(how far (away |)is <plain> from <anchor>|how far is (<room>|<room>|<plain>) from [ANCHOR <room>]|(what is|what's) the distance (between <plain> and|from <plain> to) <anchor>|how far apart are <plain> and [ANCHOR <plain>]|how far am [SPEAKER i] from <plain>)"
QueryKind.IN_VIEW:
  - "<ask>(what (do|can) you see|what you see|what are you (looking at|seeing)|what's (around|near) you|what is around|what have you (seen|found)|what's in (view|sight|here|this room)|what objects (do you know|are there|can you see)|describe (the room|what you see|your surroundings)|do you see anything|list (the objects|everything you see))(|| now| here| so far)<asked>"
QueryKind.OWN_PLACE:
  - "<ask>(where are you|where are we|where you are|(which|what) room (are you in|is this|are we in)|what's your (location|position)|where did you (go|end up)|where have you got to|whereabouts are you|are you in the <room_name>|where r u)<asked>"
QueryKind.ABILITIES:
  - "<ask>(what can you do|what you can do|what are you (able to do|capable of|good for|for)|what can i (say|ask|tell you)|how do i (use|talk to|control) you|what (commands|orders) do you (know|understand)|how can you help|how does this work|what are your (skills|abilities)|where can you go|list your commands)<asked>"
QueryKind.OTHER:
  - "<ask>[NONE (is <plain> (open|closed|on|off|clean|free|broken|new|heavy|for sale|comfortable|locked|<color>)|who (moved|bought|left|broke|is at|is in|owns|sat on) <plain>|why is <plain> (here|there|open|so dirty|<where>)|how (big|tall|old|heavy|much|wide) is <plain>|when did (we|you) (buy|clean|get|see) <plain>|what is <plain> (made of|for)|do you like <plain>|(has|did) (anybody|anyone|someone) (use|clean|move|touch|dusted|fixed) <plain>|whose <noun> is (this|that))]<asked>"
  - "<ask>[NONE ((did you|have you|why did you|when did you|why didn't you) (go|drive|been|gone|get) to|are you (going to|at|near|heading to)|how do i get to|(should|shall|can|may) i (go to|sit on|use|move)|(did|will|does) (he|she|anna|dad) go to|how long does it take to get to|were you (at|in)|is (anyone|somebody|mum) (at|in)|what happened (to|in)) (<plain>|<room>)]"
  - "<ask>(what time is it|who are you|how are you|what's your name|how is your battery|what's the weather like|are you (ok|there|listening|stuck)|what day is it|can you hear me|are we there yet)"
  - "<ask>[NONE ((what is|what's) inside <plain>|(which|what) is (closer|nearer|bigger|farther)(,|) <plain> or <plain>)]"

um: ["", "", "", "", "(um|uh|oh|well|ok|hmm|er|sorry|robot|actually|i think|i guess|ah)(,|) "]
refusal: ["[CANCEL (no|no|nope|no no|nah|not that one|wrong one|no sorry|not that)](,|,|.|) "]
choose: ["", "", "", "", "", "(i mean|i meant|i said|i want|go to|take|try|it's|let's do|make it|drive to|go for|i'd like|pick|yes,) "]
thanks: ["", "", "", "", "", "(,|) (please|thanks|thank you|then|i think|instead|robot)"]
trait: ["<color>", "(big|small|large|little|tall|short|long|round|wooden|old|new|bigger|smaller|biggest|smallest|left|right|middle|far|farthest|top|bottom|corner)"]
ReplyKind.YES:
  - "<um>(yes|yes|yeah|yep|yup|sure|correct|right|exactly|ok|okay|that's right|that's it|that one|that's the one|affirmative|uh huh|of course|please do|go ahead|do it|go for it|sounds good|fine|absolutely|indeed|you got it|y|aye|definitely|alright|yes go|yes that one|yes it is|yes i do|yes go there|yeah go ahead|yes go anyway|perfect|mhm|bingo)<thanks>"
  - "~<um>(spot on|quite so|by all means|yessir)"
ReplyKind.NO:
  - "<um>(no|no|nope|nah|neither|none|neither of them|none of those|none of them|neither one|not that one|not those|not this one|wrong|wrong one|that's wrong|that's not it|that's not the one|negative|not really|no thanks|no it isn't|i don't think so|not quite|n|no not that one|no neither|that's the wrong one|incorrect|not either of those)<thanks>"
  - "<um>(|no, |no )(not (the|that|this|to the) (<noun>|<quality> one|first one|second one|one <relation> the <common>)|(that's the |the |)wrong <common>|that's not the (right |)<common>|i didn't mean (the|that) <common>)"
ReplyKind.PLACE:
  - "<um>(|||||<refusal>)<choose>(the [AMOUNT (first|second|third|last|1st|2nd|3rd)](| one| one| option| you said| one you mentioned)|[AMOUNT (first|second|third|last)](| one)|the [AMOUNT (former|latter)]|(number |option |)[AMOUNT (one|two|three|1|2|3)])<thanks>"
ReplyKind.OTHER_ONE:
  - "<um>(||<refusal>|<refusal>|yes, no, )<choose>(the other one|the other one|the other|other one|another one|a different one|the other [NOUN <noun>]|the other [NOUN <common>]|(another|a different) [NOUN <common>]|the next one)<thanks>"
ReplyKind.ANY:
  - "<um>(either|either one|any|any one|any of them|whichever|whatever|either is fine|any will do|either will do|doesn't matter|it doesn't matter which|i don't care|i don't mind|you choose|you pick|up to you|your choice|whichever you like|just pick one|both are fine|one of them|surprise me|no preference|either of them|go to either|any is fine|you decide|all the same to me)<thanks>"
ReplyKind.NEAREST:
  - "<um><choose>(whichever is (closer|closest|nearer|nearest|quicker|easier)|the (closer|closest|nearer|nearest)(| one| one)|(closest|nearest|closer)(| one)|(whichever|whatever) (one is|one's|is) (closest|nearest|closer) to you|the one (that is |that's |)(closest|nearest|closer))<thanks>"
ReplyKind.REPEAT:
  - "<um>(what did you say|what|pardon|sorry what|say that again|say again|come again|repeat that|can you repeat that|could you say that again|huh|i didn't (catch|hear|get) that|what was that|one more time|what were the (options|choices)|repeat the question|pardon me|which ones|what was the question|i beg your pardon|once more|what do you mean)<thanks>"
ReplyKind.DESCRIPTION:
  - "<um>(|||<refusal>)<choose>[DESCRIPTION (the|the|that) <trait> one]<thanks>"
  - "<um>(|||<refusal>)<choose>[DESCRIPTION the (||||<quality> )one <where>]<thanks>"
  - "<um>(|||<refusal>)<choose>[DESCRIPTION the one <where>]<thanks>"
  - "<um>(||||<refusal>)(|||it's )[DESCRIPTION ((by|near|next to|close to|at|under|on|closest to|with) <landmark>|on (the|your|my) (left|right)|in the (corner|middle)|(the |)(left|right|middle|farthest|bigger|smaller|<color>)|<trait> one)]<thanks>"
  - "<um>(||||<refusal>)(<choose>[DESCRIPTION the one] in <room>|(|it's |it is )in <room>|<choose>[DESCRIPTION the] [ROOM <room_name>] [DESCRIPTION one])<thanks>"
  - "<um>(it's|it is|its|it's called|it is called|i call it|they call it|it's like|it's a kind of|i mean) (a |a |an |the |)[NOUN <noun>]<thanks>"

title: ["[NAME (<numbered>|<first_name>)]", "[NAME <any_noun>]", "[NAME <noun>]", "[NAME <rare>]", "[NAME <owner> (<common>|spot|corner|place)]", "[NAME (home|base|home base|dock|charger|point a|station two|checkpoint|spot one|start|reading nook|waiting area|favourite spot|bob|my spot|work|delivery point)]"]
named: ["(the |the |my |)<title>"]
room_title: ["(the|the|the|my|our) [NAME <room_name>]", "[NAME (<owner> (room|bedroom|office)|<room_name>)]"]
note: ["", "", "", "", "<hello>", "(remember|remember that|note that|just so you know|from now on|for the record|by the way|please remember)(,|) "]
LessonKind.NAME_ROOM:
  - "this is the [NAME <room_name>]"
  - "<note>(this is|this is|this room is|this room is called|we are in|we're in|you are in|you're now in|you're in|this here is|here is|the room you are in is|welcome to) <room_title>"
  - "<opening>((call|name|label) this room|(remember|save|mark) this room as) (<room_title>|<named>)<closing>"
  - "(<note>(<room_by_contents>|<room>) is (called |called |)<room_title>|<opening>(call (<room>|<room_by_contents>)|rename <room> (to|as)) <room_title>)"
LessonKind.NAME_SPOT:
  - "<opening>((remember|save|mark|store|note|record|label|memorize|set) (this spot|this place|this location|this position|here|this|where you are|your position|this point) as|(call|name) (this spot|this place|this location|this position|here)) <named><closing>"
  - "<note>((this spot|this place|this location|this position|where you are now|right here|where you're standing) is (||called )<named>|(this|here) is [NAME (home|base)]|this is your [NAME (home|base|dock|charger|parking spot)])"
  - "(<opening>(call|name) (this spot|this place|here) <named>|<opening>(remember|save|mark) (this spot|this place|this position|where you are)|<note>(this|here) is where you [NAME (charge|dock|recharge|live)]|<note>(this spot|this place) is <named>)"
LessonKind.NAME_OBJECT:
  - "<note>(<thing>|<simple>) is ((called|named|known as) <named>|[NAME <owner> <common>]|[NAME <owner> <common>]|[NAME my (favourite |reading |work |)(chair|desk|seat|bed)]|[NAME mine]|[NAME <owner> <noun>])"
  - "<opening>((call|name) <plain>|(call|name) [DESCRIPTION the [NOUN <label>]]|rename <plain> to|(remember|save|mark|label) <simple> as|refer to <plain> as) <named><closing>"
  - "<note>((this|that) is|that's) [NAME <owner> <common>]"
LessonKind.CORRECT_LABEL:
  - "(<note>|no, |actually )(that is|that's|this is|it's|it is) (a|an|a) [NAME <noun>](,|) (and |)not [DESCRIPTION (a|an) [NOUN <noun>]]"
  - "(<note>|no, |actually )(that is not|that's not|this isn't|that isn't|it's not) [DESCRIPTION a [NOUN <noun>]](,|.|) (it's|it is|that's|but) (a|an) [NAME <noun>]"
  - "<note>(<thing> is (actually|really|in fact) (a|an) [NAME <noun>]|what you call <plain> is a [NAME <noun>]|(that is|that's|this is) (actually|really) a [NAME <noun>]|relabel <plain> (as|to) (a |)[NAME <noun>])"
LessonKind.FORGET:
  - "<opening>(forget|forget|forget about|unlearn|forget the name|delete the (name|place|spot)|erase|delete|remove the (name|spot|label)|forget what i said about|forget the (place|spot) called) (<named>|<named>|<room_title>)<closing>"

drive: ["[NONE (<go> to <plain>|<go> to <plain>|<go> to <room>|<place>|<spot>|<relative>)]"]
time: ["(in (five|ten|two|20|a few|30) (minutes|seconds)|in (an hour|a minute|half an hour|a while)|at (noon|midnight|six|7 pm|8:30|five o'clock|9 am|bedtime)|tomorrow(| morning| at nine)|tonight|later(| on| today)|this (evening|afternoon)|every (hour|morning|day|night)|on (monday|friday|sunday)|after (lunch|dinner|the movie|ten minutes)|next week|but not (yet|now)|before breakfast)", "~(at dusk|a bit later on|at quarter past three)"]
event: ["(i (say so|tell you|tell you to|call you|say go|clap|leave|get home|give the signal|am done|wave|ask)|the (doorbell|phone|alarm|timer) (rings|goes off)|(someone|anna|dad|the guest) (comes|arrives|knocks|calls|is there|wakes up)|your battery is (low|full)|it (gets dark|rains|is free|is empty)|the <common> is (open|free|done|empty|on|closed)|you (hear|see) (a noise|the bell|someone|smoke)|nobody is (there|home|around)|there is a <small> on it|we (finish|have eaten))", "~(the kettle boils|the meeting wraps up)"]
provided: ["(when|when|if|if|once|as soon as|after|whenever|only if|only when|unless|in case|the moment|but only if|but not until)"]
Obstacle.LATER: ["<opening><drive> <time><closing>", "(||<hello>)<time>(,|) (||<please>)<drive>", "<opening>wait (five minutes|a minute|an hour|until noon)(,|) (then|and then|before you) <drive>"]
Obstacle.CONDITION: ["<opening><drive>(,||) <provided> <event><closing>", "<opening><drive> <provided> <event>", "(||<hello>)<provided> <event>(,|) (||then |<please>)<drive>", "<opening>(wait (until|till) <event>(,|) (then|and then) <drive>|<drive> on my (signal|command|mark))"]
Obstacle.FOLLOWING:
  - "<opening>(follow|follow|come with|walk with|stay with|stick with|keep up with|come along with|accompany|chase|track|tag along with|walk behind|stay close to|keep following|go after) (me|me|me|us|him|her|that person|the (man|woman|dog|cat|guy|person in front of you)|anna)(||| around| to [NONE (<room>|<plain>)])<closing>"
Obstacle.MANIPULATION: ["<opening><handle><closing>", "<opening><handle>(| and <handle>)", "<opening>[NONE (open|close|clean|wipe|turn on|turn off|switch on|switch off|pick up|empty|lift|fix) <simple>]<closing>"]
Obstacle.OTHER:
  - "<opening><service><closing>"
  - "<opening>[NONE (patrol|explore|guard|map|scan|photograph|take a picture of|keep an eye on|paint|sell|order|measure|buy) (<plain>|<room>|the house)]<closing>"
  - "<opening>(fly|jump|climb the stairs|speed up|go faster|go to sleep|sit down|roll over|drive in circles|wander around|speak louder|hide|go to (hell|paris|work|school|the moon|the store))"

somebody: ["(he|she|they|we|i|anna|tom|my sister|the cat|the dog|dad|the kids|somebody|the plumber|grandma)"]
Act.OTHER:
  - "(||<hello>)[NONE <somebody> (went|walked|ran|drove|moved|came|headed|has gone|is going|was going|will go|used to go|never goes|always goes|wants to go|had to go|might go) (to|over to|into|back to) (<simple>|<room>)(|| yesterday| earlier| again| this morning| and fell asleep| last night)]"
  - "(||<hello>)[NONE <somebody> (bought|sold|broke|cleaned|painted|loves|hates|likes|fixed|found|moved|bumped into|sat on|slept on|left it on|keeps scratching|ordered|tripped over|can't stand|forgot about|is sitting on|is hiding under|spilled tea on) <simple>(|| yesterday| last year| again| years ago)]"
  - "(||<hello>)[NONE (<plain>|<room>) (is (broken|dirty|a mess|lovely|so ugly|too small|really comfortable|expensive|making a noise|leaking|freezing|on sale|getting old|mine|not working)|needs (cleaning|fixing|a new bulb|replacing)|was (a gift|a bargain|delivered today|here before)|looks (nice|great|terrible|better now)|smells (funny|good)|cost a fortune|would look (nice|better) (in <color>|over there)|has to go|reminds me of home|came from ikea)]"
  - "(||<hello>)[NONE (i am|i'm|we're|she is|he's|i was|i'll be) (|standing |sitting |waiting |working )(at|by|near|in front of|next to|on|behind|facing) <thing>]"
  - "(||<hello>)[NONE ((i'm|i am|we're|i'll be) (going|off|heading|on my way) to (bed|work|<room>|<plain>)|i'll (go to|get|take|check|clean) <plain>(| myself| later)|(nice|lovely|what a (nice|great|horrible)|i love (your|this|that)|we need a new|i hate this|sorry about the|thanks for the|such a big) <noun>)]"
  - "(hello|hi|hi there|good morning|good night|thanks|thank you|thank you robot|well done|good job|good robot|bye|goodbye|see you|nice|cool|wow|haha|lol|hmm|um|oops|robot|hey robot|test|testing one two three|blah blah|asdf|qwerty uiop|what a (nice|lovely) (day|morning)|i'm (bored|home|back|ready|hungry)|you're funny|never been better|it's raining|that was quick|there you go|here we go|way to go|come on|go figure|let it go|there we are)"
  - "(just|please|you can|let's|we should) (sign|sleep on it|table that|chair the meeting|book a table|call it a day|take a seat|have a seat|make yourself at home|move on to the next topic|go over the numbers|go with the flow|get to the point|come to an agreement|go back to what you said|turn to page ten|face the facts)(|| at the bottom| here| for now| tomorrow)"
  - "[NONE (<plain> is (open|closed|locked|on|off|empty|full|wet|hot|stuck|ready|fine|gone|missing|too loud)|i (left|put|lost|dropped) <item> (on|in|by|under) <plain>)]"
  - "(wo ist (die küche|der tisch)|ich habe hunger|guten morgen|bonjour tout le monde|je ne sais pas|dónde está el baño|muchas gracias amigo|che ore sono|das ist nicht gut|il fait beau|no entiendo nada|dank je wel)"
