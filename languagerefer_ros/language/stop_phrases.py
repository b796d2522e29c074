"""The word lists of the stop rule. `stop_words.py` says how each is used."""

from languagerefer_ros.language.words import phrases

# The lists are written with these contractions.
CONTRACTIONS = {"you are": "youre", "you will": "youll", "that is": "thats", "do not": "dont"}

# These stop the robot wherever they stand in a clause.
ORDERS = phrases(
    "stop, s t o p, estop, halt, cancel, abort, freeze, whoa, never mind, nevermind, stand still,"
    "stay still, keep still, hold still, stay put, stay where, remain where,"
    "stand down, hold your horses, hold position, hold your position, hit the brakes, cut it out,"
    "knock it off, shut down, shut up, belay that, scratch that, strike that, forget it,"
    "forget that, forget about it, changed my mind, call it off"
)
WARNINGS = phrases(
    "watch out, watch where you're, look where you're, wrong way, wrong direction, wrong room,"
    "wrong place, you're going to hit, you're gonna hit, you'll hit, about to hit, going to crash,"
    "gonna crash, about to crash, you'll crash, you're going to fall, you'll fall,"
    "you're hurting, you're hitting, you're crushing, you're running over, run me over, on my foot,"
    "on my toe, on my toes, over my foot, you're too close, you're too fast, anywhere but,"
    "about to run, going to run over, gonna run over, going to knock, gonna knock, mind out,"
    "watch yourself, you're in my way, enough is enough"
)

# These stop it at the start or the end of a clause. In the middle they describe something:
# "the coats hang on the wall".
PAUSES = phrases(
    "wait, pause, hang on, hold on, hold up, hold it, look out, be careful, slow down, shut off,"
    "stay here, stay there, stay right there, stay right here, back off, that's enough,"
    "just a second, just a sec, just a moment, just a minute, one second, one sec, one moment,"
    "give me a second, give me a sec, give me a moment, give me a minute, not there, not that way,"
    "remain here, remain there"
)

# These stop it at the start of a clause.
OBJECTIONS = phrases(
    "stay, careful, caution, beware, danger, heads up, watch it, watch the, watch my, watch your,"
    "mind the, mind my, mind your, not here, not in there, not over there, not this way, not now,"
    "not yet, not so fast, not so close, not any closer, no further, no farther, no closer,"
    "no moving, too close, too fast, too far, too near, far enough, close enough, keep away,"
    "keep out, keep off, keep back, keep clear, get away, get back, get off, get out, go away,"
    "back away, steer clear, cease, desist, not what i meant, not what i said, not what i asked,"
    "not where i meant, not where i said, not where i want, not where i told, not the right way,"
    "i didn't say, i didn't mean, where do you think you're going, ouch, ow,"
    "not that close, not that far, not that fast"
)

# These stop it as a whole clause.
EXCLAMATIONS = phrases(
    "enough, enough of that, that's all, that will be all, that would be all, that'll do,"
    "that will do, don't, brake, brakes, hold, hold there, hold everything, stand by,"
    "standby, stand there, stand right there, emergency, help, quit, quit it, quit that, end it,"
    "terminate, time out, turn off, switch off, power off, power down, leave it, drop it, easy,"
    "my foot, my hand, my toes, other way, the other way, disregard,"
    "disregard that, ignore that, undo, undo that, nvm, easy there, kill it, no more,"
    "behind you, hey hey"
)

# These stop it at the end of the text. With more words after them they are a correction:
# "no, the other one".
REFUSALS = phrases("no, nope, nah, uh oh")

# Words that change nothing, around any of the above.
INTERJECTIONS = phrases(
    "please, robot, hey, oi, ok, okay, oh, ah, um, uh, er, no, nope, sorry, actually, oops, whoops,"
    "excuse me, i said, for god's sake, for goodness sake, damn, damn it, dammit, god"
)
FILLERS = INTERJECTIONS | phrases(
    "just, now, right now, well, so, and, but, then, yes, yeah, alright, thanks, thank you, hello,"
    "can you, could you, would you, will you, you can, you must, you should, you have to,"
    "you need to, i want you to, i need you to, i'd like you to, i told you to, i told you, let's,"
    "you're, that's, it's, this is, getting, going, coming, driving, moving, way,"
    "much, a bit, a little, a second, a sec, a moment, a minute, for a second, for a moment,"
    "for a minute, for me, already, immediately"
)

# Slips of the finger, and other spellings. Stretched words ("stoooop") need no entry.
SPELLINGS = {
    "stop": phrases(
        "stpo, sotp, tsop, stp, sto, stip, stpp, stap, stahp, stawp, srop, syop, dtop, st0p,"
        "stop1, stopo, stoip, stiop, stopit, stopnow, pleasestop"
    ),
    "halt": phrases("hlat, hault"),
    "cancel": phrases("cancle, cansel, cacnel, canel, cncel, cancl"),
    "abort": phrases("abrot"),
    "freeze": phrases("freez"),
    "whoa": phrases("woah, whoah, woa"),
    "wait": phrases("wiat, wati"),
    "careful": phrases("carful"),
    "no": phrases("no"),
    "please": phrases("pls, plz"),
}

# Phrases that hold a word from above and are no stop.
HARMLESS = phrases(
    "stop sign, stop signs, stop light, stop watch, stop button, stop valve, bus stop, pit stop,"
    "the door stop, a door stop, first stop, next stop, last stop, final stop, non stop,"
    "don't stop until, don't stop till, deep freeze, anti freeze,"
    "look out the window, look out the windows, look out the door, look out of, look out window,"
    "watch out of, hold it up, hold up the, hold up a, stop of the, get back to"
)

# A word from here, with something after it, makes a place of "stop" or "wait".
PLACE_PREPOSITIONS = phrases(
    "at, by, near, next to, beside, behind, between, in, inside, outside, under, underneath, on,"
    "opposite, across from, close to, alongside, to the left, to the right, left of, right of,"
    "before the, after the, short of, past, when you get, when you reach,"
    "when you're at, when at, once you get, once you reach"
)
# Unless that something is one of these: "stop at ONCE", "stop, behind YOU!"
NOT_PLACES = phrases(
    "once, place, you, your tracks, your place, your spot, the spot, this spot, that spot, the way,"
    "the name, the double, this instant, this point, here, there, a second, a moment, it, case,"
    "the moment, this moment, this very, my command"
)
