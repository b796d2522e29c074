# Orders to move.

hello: ["(robot|hey robot|ok robot|hey|hi|hello|okay|ok|alright|right|so|now|um|uh|er|well|and|then|and then|next|listen|excuse me|sorry|good morning|buddy|rosie|max|yo|hmm|oh|great|thanks|good|quick|yes|okay so|all right now)(,|) "]
please:
  - "please "
  - "(can|could|would|will) you (||please |just |kindly |maybe |possibly )"
  - "(can|could|would|will) you (||please )"
  - "(i want|i need|i'd like|i would like|i'm asking) you to "
  - "(let's|just|kindly|you can|you should|you need to|you have to|you may|try to|time to|go ahead and|now|quickly|slowly|carefully|can u|pls|please could you|first) "
  - "(why don't you|why don't you|why don't you|why don't you|why don't we|why not|do me a favor and|be a dear and|do you think you could|any chance you could|is it possible to|are you able to|would you be so kind as to|i was wondering if you could|it would be great if you could|how about you|maybe you could|i think you should|can we|shall we|we need to|make sure you|don't forget to|can't you|would you like to|i said) "
  - "(when you're ready|when you can|if you can|if you don't mind|if possible|when you get a chance|whenever you like|if you would)(,|) "
  - "(i'm hungry|i'm tired|i need you|i need help|it's late|we're done here|someone is at the door|dinner is ready|that's fine|good job|you're in the way)(,|.|, so) "
  - "~(might i ask you to|i'd be obliged if you would|be a good robot and|how's about you) "
opening: ["", "", "", "", "<hello>", "<please>", "<please>", "<hello><please>"]
closing: ["", "", "", "", "", "", "", "(,|) please", "(,|) (thanks|thank you|robot|now|right now|for me|quickly|slowly|ok|will you|would you|if you can|right away|asap|again|as fast as you can|for a moment|if you don't mind|for me please|cheers)"]
go: [go, go, go, go, "(move|drive|head|walk)", "(move|drive|head|walk)", "(navigate|roll|proceed|come|travel|get|run|hurry|return|continue|make your way|scoot|pop|step|advance|cruise|wander|get yourself|cross|relocate|zip|carry on|keep going)", "~(trundle|mosey|shuffle|nip|dash)"]
manner: ["", "", "", "", "", "", "(over|back|straight|right|up|on over|across|down|directly|forward|slowly|ahead|across the room|straight ahead|around|uh|on) "]
go_to:
  - "<go> <manner>to"
  - "<go> <manner>to"
  - "<go> <manner>to"
  - "<go> <manner>to"
  - "<go> <manner>(towards|toward|near|close to|closer to|by|near to|up to)"
  - "(take|bring|lead|guide|walk|get|drive|escort) (me|us) (|over |back )to"
  - "(approach|visit|reach|find|go find|go and find|locate|look for|head for|make for|go check|check on|go look at|go see|seek out|aim for|search for|inspect|show me|goto|go)"
  - "(wait|stand|park|stop|meet me|wait for me|park yourself|position yourself|go and wait|go stand|go wait|stay|pull up|join me|go and stand|come and meet me|see you|end up) (at|by|near)"
  - "(<go> (forward|straight|ahead|on) (until|till) you (reach|get to|are at|see|hit)|<go> to face|turn and <go> to|cross the room to|<go> (forward|straight) and stop at|<go> through)"
  - "~(set a course for|report to|swing by|get over by|beeline to)"
going_to: ["(would you mind|do you mind|how about|what about|fancy|try|start|keep) (going|driving|heading|moving|coming) (|over )to", "(your (next |)(goal|destination|target) is|next stop is|next stop|destination|off to|over to|to|back to|now to|on to|off you go to|i need you at|i want you at|you're needed at|i want to go to|i need to get to|i'd like to go to|i'd like it if you went to|i wanna go to)"]
side:
  - "<stand_at> [FRONT (in front of|in front of|infront of|before|at the front of)]"
  - "<stand_at> [BEHIND (behind|behind|in back of|at the back of|round the back of)]"
  - "<stand_at> [BESIDE (beside|next to|alongside|right next to|at the side of)]"
  - "<stand_at> (|on the |at the |just )([LEFT left (|side |hand side )of]|[RIGHT right (|side |hand side )of])"
  - "(<go> <manner>|stand |wait |park )to the ([LEFT left (|side |hand side )of]|[RIGHT right (|side |hand side )of])"
  - "<go> <manner>to the ([FRONT front of]|[FRONT front of]|[BEHIND (back|rear) of]|[BESIDE side of]|[FOOT (foot|end) of])"
  - "<stand_at> at the [FOOT (foot|end|bottom) of]"
stand_at: ["(go|move|drive|come|get|walk|go over|move to stand)", "(stand|wait|park|stop|go stand|go and wait|go and stand|position yourself|park yourself|stay|meet me|pull up|place yourself)"]
place:
  - "<go_to> <object>"
  - "<go_to> <object>"
  - "<go_to> <object>"
  - "<go_to> <object>"
  - "<go_to> <object>"
  - "<go_to> <object>"
  - "<to_room>"
  - "<to_room>"
  - "<side> <simple>"
  - "<side> <simple>"
  - "<special_place>"
to_room: ["<go> <manner>(to|to|to|into|in|towards) <room>", "(enter|visit|find|check|wait in|meet me in|take me to|take us to|park in|go wait in|go inside|reach|head for|lead me to|go) <room>", "<go_to> <room>"]
special_place:
  - "(<stand_at>|<go> to the (spot|space|gap)) (|in )[BETWEEN between] <plain> and [ANCHOR <plain>]"
  - "<stand_at> ([BETWEEN between]|halfway [BETWEEN between]) ([DESCRIPTION the (two |)[NOUN <plural>]]|<plain> and [ANCHOR <plain>])"
  - "(<go> to|(stand|wait|park|stop) in) the [MIDDLE (middle|center|centre)] of (<room>|(the|this) [ROOM room])"
  - "(<stand_at>|<go> to|get within) <about><length> (from|away from|short of|off|of|[FRONT in front of]|[BEHIND behind]|to the [LEFT left of]|to the [RIGHT right of]) <simple>"
  - "(<go> to <plain>(,|) (and |but )(stop|stay|keep) <length> (away|from it|short)|<go> to <plain> and (stand|wait|stop) ([FRONT in front of]|[BEHIND behind]|[BESIDE (next to|beside)]) it)"
  - "(in <room>(,|) <go> to <thing>|<go> to [DESCRIPTION the [NOUN <common>]'s] ([LEFT left]|[RIGHT right])(| side))"
direction: ["[MOVE (forward|forward|forward|forwards|ahead|straight|backward|backwards|in reverse|left|right)]", "(to the|to your|over to the) [MOVE (left|right)]", "[MOVE (straight ahead|straight forward|straight back)]"]
shift: ["(move|move|go|go|drive|roll|step|scoot|walk|proceed|come|shift|inch|head|slide|continue|nudge|edge)"]
hand: ["[TURN (left|right)]", "[TURN (left|right)]", "(to the|to your) [TURN (left|right)]", "[TURN (left|right|clockwise|counterclockwise|anticlockwise|counter clockwise)]"]
turn: [turn, turn, turn, turn, "(rotate|spin|pivot|swivel|veer|look|swing|face)"]
relative:
  - "<shift> <direction> <about><length>"
  - "<shift> <about><length> (<direction>|<direction>|[MOVE back])"
  - "<shift> (<direction>|<direction> <little>|<little> <direction>)"
  - "([MOVE (back up|reverse|move back|step back|advance|back it up|pull forward|move up)](| <little>| <about><length>)|(go|come|drive) [MOVE back] (<little>|<length>))"
  - "(<direction> <length>|<length> <direction>|<little> <direction>|take <length> (<direction>|[MOVE back])|[MOVE (move|go|proceed|drive)] <length>|[MOVE (forward|backwards)])"
  - "<turn> <hand>"
  - "<turn> (<hand> <about><angle>|<about><angle> <hand>)"
  - "(<turn> (<hand> <little>|<little> <hand>)|(make|take|hang) a [TURN (left|right)](| turn)|<hand> <angle>|<angle> <hand>|make a <angle> turn <hand>|do a [AMOUNT (quarter|half)] turn <hand>)"
  - "((turn|turn|spin|turn yourself|turn back) [TURN (around|around|round)]|(do|make) a [TURN (u-turn|u turn|one eighty|180)]|[TURN (turn|rotate)] <angle>|(face|turn to face|turn|look) [TURN (north|south|east|west)])"
spot:
  - "((come|come over|get over|come back|come right|drive over|come on over|come in|move over) [HERE here]|(come|come over|drive|come back|come closer|get close|return) to [HERE me]|(come|come over) to [HERE where i am]|[HERE (come closer|come|join me|find me|come find me|over here)])"
  - "((go|head|drive|get) [BACK back](|| again| to where you (were|came from|were before|just were))|[BACK return](| to (where you were|your (last|previous) (position|spot|place)))|go to [BACK (where you were before|the previous place|the last spot)])"
  - "((go|head|drive|return|go back|get back|head back) [HOME home]|(go|return|go back|head back) to [HOME (base|your base|your home|the start|where you started|your starting point|home)]|[HOME (go charge yourself|go recharge|dock yourself|go and charge)])"
  - "[RESUME (carry on|continue|keep going|resume|go on|proceed|keep moving|continue on your way|as you were|keep driving|move on|carry on driving|resume driving|finish the trip|continue where you left off)]"
  - "((go|drive|head|take me|take us|bring me|lead me|go over|get|navigate) [THERE there]|(go|drive|take me|move|head|go over|lead me|walk) to [THERE (it|it|that|them|that place)]|(show me|approach|go find) [THERE it])"

item: ["(the|the|my|a|some|this|that|the <color>) <small>"]
handle:
  - "(turn|switch) (on|off) the (<common>|light|lights|radio|heating|fan|kettle)"
  - "(turn|switch) (it|the <common>|the light|the lights) (on|off)"
  - "(open|close|shut|lock|unlock|clean|wipe|empty|fix|push|lift|tidy|dust|unplug|plug in|start|wash|fill|water|repair|vacuum|mop|scrub) (it|the <noun>|the <common>)"
  - "(pick up|grab|take|get|fetch|hold|drop|put down|throw away|collect|cut|heat up|pour|fold) (<item>|<item>|it)"
  - "(bring|get|fetch|hand|give|pass|make|pour|grab) (me|us) <item>"
  - "(put|set) (it|this|<item>) (down|away|back)"
  - "(do the (dishes|laundry|washing up)|make (the bed|coffee|dinner|some tea)|feed the (cat|dog)|take out the trash|press the button|tidy up|clean up)"
  - "(move|push|pull|drag|rotate|turn) the <common>(| away| aside| a bit| out of the way| around)"
  - "~(polish|descale|straighten|defrost) the <common>"
service: ["(take a (picture|photo)|send me a (picture|photo)|play (some music|a song)|sing|dance|tell (me a joke|anna that dinner is ready|them to come)|call (mum|the doctor)|set (a timer|an alarm)|say hello|look around|wake (him|her|dad) up|see if (anyone is there|it is open|the light is on)|check (if|whether) (it is|the <common> is) (on|off|closed|clean)|tell me what you see|record a video|beep|order a pizza|ring the bell|count the <plural>|wait (five|ten|2) (minutes|seconds))"]
route: ["(without (touching|hitting|passing) the <common>|(but|and) (don't|do not) (hit|touch|bump into|go near|wake) the <common>|avoiding the <common>|(but|and) (avoid|stay off|keep away from) the <common>|(via|through|by way of|past|going around) the (<room_name>|<common>|main door))"]
detour: ["((go|walk|move|drive) (around|along|past|away from) the <common>|turn (left|right) at the <common>|follow the (wall|hallway|counter)|go (upstairs|downstairs|outside)|(leave|exit) the room|(go|move|head) (north|south|east|west)(| <number> feet))"]
errand:
  - "^[UNABLE (take|bring|carry|deliver|move|return|take|bring) (this|it|these|that|<item>|<item>)] (|over |back )^to (<simple>|<simple>|<room>)"
  - "^[UNABLE (fetch|get|grab|bring|bring me|get me|pick up|take|collect|go get|go and fetch|fetch me|remove) <item>] ^(from|from|from|off|on|out of|that is on|in) (<simple>|<simple>|<room>)"
  - "^[UNABLE (put|place|leave|drop|set|throw) (this|it|<item>)] ^(on|in|by|into|next to) <simple>"
  - "^[UNABLE (take|bring|carry|move) <item>] ^from (<plain>|<room>) ^to (<plain>|<room>)"
step: ["^<place>", "^<place>", "^<place>", "^<relative>"]
then: ["(,|) (and then|and then|then|then|and|and|and after that|after that|and next|and finally|afterwards|and from there) ", "(,|.|. then|. next,|;) "]
rest: [" and (stop|wait|stay|park)(| there| there for me)", "(,|) (and|then) (stop|face it|turn to face it|wait for me|stand by)"]
next_place: ["(to |to |||on to )(<simple>|<simple>|<room>)"]
change: ["(,|,|...| -|.) [WITHDRAWN (no wait|no|no no|wait no|sorry|i mean|no sorry|actually|actually no|or rather|scratch that|oops i mean|no i meant|make that|wait|hang on|no actually|never mind|sorry i meant|um no|cancel that)](,|) "]
cancel: ["[CANCEL (cancel that|cancel|stop|forget that|forget it|never mind|nevermind|scratch that|abort|wait|no wait|hold on|hang on|change of plan|i changed my mind|stop that|no|no|no no|nope|not there|wrong way|stop there|that's wrong|actually no|forget the <common>|not the <common>|don't go to the <common>|don't go there)](,|,|.|!| and|, and|, just| and then|, now|) "]
order:
  - "^<place>"
  - "^<place>"
  - "^<place>"
  - "^<place>"
  - "^<place>(|||<rest>)"
  - "^<relative>"
  - "^<relative>"
  - "^<spot>"
  - "<step><then><step>(|||<then><step>|<then>^<spot>)"
  - "^<relative>(<then>| to )^<place>(||<then>^<relative>)"
  - "^<go> (|first )to (<simple>|<room>)(| first)(,|) (and then|then|and|and after that|followed by|and also) ^<next_place>(|||(,|) (then|and then|and finally|and) ^<next_place>)"
  - "^<place>(<then>^[UNABLE (<handle>|<handle>|<service>)]|<then>^[UNABLE <handle>](| and [UNABLE bring it (here|to me|back)])| to ^[UNABLE (<handle>|<service>)]|(,|) ^[UNABLE <route>]|<then>^<spot>)"
  - "(<errand>|<errand>|<errand>|^[UNABLE (<handle>|<detour>|<service>)]<then>^<place>|^[UNABLE <detour>])"
  - "<go> to [WITHDRAWN (<plain>|<thing>|<room>)]<change>^(||to |<go> to )(<simple>|<simple>|<room>)(||| instead)"
