"""Telling the robot's own words from a person's, in a transcript."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from languagerefer_ros.language.words import plain_clauses, plain_words

# Shares of words in common, from which a transcript repeats a reply.
CLAUSE_SIMILARITY, WHOLE_SIMILARITY = 0.7, 0.85
# So many of a reply's words in a row are the robot's. A person may share fewer: "I do not ...".
OWN_RUN = 4
OWN_RUN_TO_STOP = 3  # enough where they end in "stop": "I could not stop"
_BREAK = ","
# Whisper contracts and clips words, so "I can't stop" is compared as equal to "I could not stop".
_AUXILIARIES = ("could", "can", "have")
_COMPARED_AS = {"couldnt": "not", "cant": "not", "cannot": "not", "ive": "i", "stopped": "stop"}
_MISHEARD_STOPPING = re.compile(r"\bstop (?:in|ing|ping|thing|being)\b(?= ,|$)")


def repeats(heard: str, reply: str) -> bool:
    """Whether a transcript is the robot's own reply, whole or from the start of a clause.

    A person's answer may repeat a question's words too, but seldom from where a clause starts.
    """
    words = plain_words(heard).split()
    clauses = [clause.split() for clause in plain_clauses(reply)]
    for index, clause in enumerate(clauses):
        if clause[:1] == words[:1]:
            from_here = [word for later in clauses[index:] for word in later]
            if _similarity(from_here[: max(len(words), len(clause))], words) > CLAUSE_SIMILARITY:
                return True
    return _similarity(plain_words(reply).split(), words) > WHOLE_SIMILARITY


def _similarity(first: list[str], second: list[str]) -> float:
    return SequenceMatcher(None, first, second).ratio()


def without_own_words(heard: str, replies: Iterable[str]) -> str:
    """Plain words, with a comma for each word that is part of a reply.

    A lone "stop" is always kept, whatever the robot has said.
    """
    tokens = _tokens(heard)
    for reply in replies:
        said = list(_comparable(_tokens(reply)).values())
        if "stopping" in said:
            tokens = _MISHEARD_STOPPING.sub("stopping", " ".join(tokens)).split()
        for position in _own_positions(tokens, said):
            tokens[position] = _BREAK
    return " ".join(tokens)


def _tokens(text: str) -> list[str]:
    return f" {_BREAK} ".join(plain_clauses(text)).split()


def _comparable(tokens: list[str]) -> dict[int, str]:
    """The words that are compared, by their positions."""
    return {
        position: _COMPARED_AS.get(token, token)
        for position, token in enumerate(tokens)
        if token not in (_BREAK, *_AUXILIARIES)
    }


def _own_positions(tokens: list[str], said: list[str]) -> list[int]:
    comparable = _comparable(tokens)
    positions, heard = list(comparable), list(comparable.values())
    matcher = SequenceMatcher(None, heard, said, autojunk=False)
    own = []
    for first, _, size in matcher.get_matching_blocks():
        run = heard[first : first + size]
        is_whole_reply = size == len(said) and run != ["stop"]
        leads_to_stop = size >= OWN_RUN_TO_STOP and run[-1] == "stop"
        if size >= OWN_RUN or is_whole_reply or leads_to_stop:
            own += positions[first : first + size]
    return own
