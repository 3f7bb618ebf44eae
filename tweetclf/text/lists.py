"""The word lists that cleaning uses."""

from functools import cache
from pathlib import Path

# NLTK's 179 English stop words, which NLTK itself would have to download.
NLTK_ENGLISH = frozenset(
    """
    a about above after again against ain all am an and any are aren aren't as at be because been
    before being below between both but by can couldn couldn't d did didn didn't do does doesn
    doesn't doing don don't down during each few for from further had hadn hadn't has hasn hasn't
    have haven haven't having he her here hers herself him himself his how i if in into is isn
    isn't it it's its itself just ll m ma me mightn mightn't more most mustn mustn't my myself
    needn needn't no nor not now o of off on once only or other our ours ourselves out over own re
    s same shan shan't she she's should should've shouldn shouldn't so some such t than that
    that'll the their theirs them themselves then there these they this those through to too under
    until up ve very was wasn wasn't we were weren weren't what when where which while who whom
    why will with won won't wouldn wouldn't y you you'd you'll you're you've your yours yourself
    yourselves
    """.split()  # noqa: SIM905
)

_NOT = {word for word in NLTK_ENGLISH if word.endswith("n't")}
# With the punctuation gone, "don't" is "don" and "t".
NEGATIONS = frozenset({"no", "nor", "not", "against", "ain", "t", *_NOT, *(w[:-2] for w in _NOT)})

_FACES = {
    "smile": ":) :-) :] =) ^_^ ^^",
    "laugh": ":D :-D =D xD XD",
    "wink": ";) ;-) ;D",
    "playful": ":P :-P :p :-p ;P ;p",
    "sad": ":( :-( :[ =(",
    "crying": ":'( T_T ;_;",
    "angry": ">:(",
    "surprised": ":O :-O :o :-o O_O o_O",
    "unsure": ":/ :-/ :| :-| -_-",
    "kiss": ":* :-*",
    "love": "<3",
    "heartbroken": "</3",
}
EMOTICONS = {face: name for name, faces in _FACES.items() for face in faces.split()}


@cache
def chat_abbreviations() -> dict[str, str]:
    lines = (Path(__file__).parent / "abbreviations.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines)
