"""English words by the part that they play in a request. All are in lower case."""

from __future__ import annotations


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INDEFINITE = words("a an another new some")
DETERMINERS = INDEFINITE | words("the this that these those my our your its their all every each")
PRONOUNS = words(
    "i we you it they he she me us them there here i'm i'd i've i'll we're we've we'd you're "
    "you've it's that's there's they're one ones itself"
)
PREPOSITIONS = words(
    "in inside within of from on at around to into onto for with without by via as like than "
    "about under over through across between against per"
)
CONDITIONS = words("when whenever if unless once while after before until where whether")
CONJUNCTIONS = words("and or but so then because since although though plus which that")
AUXILIARIES = words(
    "is are was were be been being am do does did has have had can could should would will must "
    "may might shall isn't aren't wasn't don't doesn't didn't hasn't haven't can't cannot "
    "couldn't shouldn't wouldn't won't isnt dont doesnt didnt cant wont needs ought"
)
ADVERBS = words(
    "not never always still only also too very really just currently sometimes often now longer "
    "up down out off back away even more less most much quite rather pretty already ever"
)
FUNCTION_WORDS = (
    DETERMINERS | PRONOUNS | PREPOSITIONS | CONDITIONS | CONJUNCTIONS | AUXILIARIES | ADVERBS
)

# What stands before the verb of a request: "hey, could you please go ahead and ...".
COURTESY = words(
    "please pls plz kindly hey hi hello so now next also then and but just quickly first finally "
    "can could would will should must you u we i i'd we'd let's lets to maybe actually btw ahead "
    "think guess wanna gotta help me"
)
WISHES = words("need want like")
CREATE_VERBS = words(
    "add create write build implement introduce generate scaffold define draft provide expose "
    "export register include insert append attach put declare design new"
)
EDIT_VERBS = words(
    "fix change update modify edit rename remove delete drop refactor rewrite rework redesign "
    "replace move extract split merge inline simplify optimize optimise improve clean cleanup "
    "tidy polish bump set make let increase decrease raise lower reduce extend adjust tweak "
    "correct patch repair debug solve resolve convert migrate port switch swap upgrade deprecate "
    "disable enable wrap speed document annotate translate reword format sort handle support "
    "allow prevent ensure harden restructure reorganize overhaul enhance modernize get cache "
    "validate strip teach turn finish complete address unify consolidate dedupe guard clarify"
)
WORK_VERBS = CREATE_VERBS | EDIT_VERBS
# Their object is a means or a value, not the thing to edit.
USE_VERBS = words(
    "use uses using call calls calling return returns returning raises throw throws accept "
    "accepts take takes support supports import imports install mock mocks emit emits pass passes "
    "passing read reads respect honor honour handle catch allow try prefer adopt send sends "
    "ignore ignores skip gives give getting see seeing expects expect extends subclass "
    "subclassing inherit implements match matches mirror follow run runs enable log print say "
    "says mention"
)

QUESTION_WORDS = words(
    "what what's whats why how how's where where's which who whose is are was were does did "
    "isn't aren't any anyone"
)
READING_VERBS = words(
    "explain describe summarize summarise tell show list review compare walk find locate "
    "search grep check look read wondering curious understand know audit"
)
REPLIES = words(
    "yes yeah yep yup y no nope nah n ok okay k kk sure thanks thank thx ty lgtm great perfect "
    "cool nice good fine right agreed approved correct exactly wait hmm oops sorry done alright "
    "awesome sounds looks nevermind nvm"
)
# They steer the conversation or the repository, and ask for no new code.
CHORES = words(
    "continue proceed resume undo revert rollback commit push rebase squash amend stash ship run "
    "rerun re-run deploy"
)
# These do so only with little after them: "stop there", but not "stop the cache from growing".
STEERING = CHORES | words(
    "go keep carry stop cancel abort retry try redo pull skip leave apply open hold never "
    "pick choose"
)
BACK_REFERENCES = words(
    "again same instead too also other others rest both either second third former latter "
    "previous above option still next remaining suggested proposed"
)

NOT_WORK = (FUNCTION_WORDS, QUESTION_WORDS, READING_VERBS, REPLIES, STEERING, USE_VERBS)

# A request made only of these says neither where to work nor what should come of it.
VAGUE_WORDS = words(
    "fix change update modify edit refactor rewrite redo rework improve improvements clean cleanup "
    "cleaner tidy polish optimize optimise enhance make add implement build create write do handle "
    "sort solve resolve repair debug finish complete modernize simplify tweak adjust help get "
    "work works working broken broke break breaks wrong bad weird slow buggy ugly messy mess "
    "fails failing failed crashes crashing crashed better nicer faster best good nice great "
    "proper properly correctly right professional robust modern readable maintainable efficient "
    "elegant prettier simpler production ready production-ready quality performance speed "
    "terrible awful horrible garbage junk crap trash sucks busted dumb stupid clunky smoother "
    "solid neat neater perfect awesome pop shine amazing slick scalable stable reliable secure "
    "speedup quicker tighten tighter streamline upgrade overhaul spruce pythonic idiomatic "
    "bug bugs issue issues problem problems error errors feature features functionality "
    "doing fixing improving cleaning making tidying refactoring something's everything's"
)
PADDING = words(
    "code codebase project repo repository app application program thing things stuff something "
    "anything everything whatever wherever whichever somehow somewhere everywhere bit little lot "
    "few any whole entire overall general generally usual needful necessary needed needs possible "
    "sense makes go going look looks feel feels seems seem see fit find take care deal figure "
    "kind kinda way part function file logic implementation edge case cases asap e.g etc i.e know "
    "what whats what's how anymore reason well fast quick idk magic discussed talked mentioned "
    "said earlier yesterday last time pass give love use supposed expected no nothing obvious "
    "best-practices practices ideally basically thanks lol ugh wtf omg damn dammit man dude bro "
    "hell heck please totally completely absolutely release deadline demo tomorrow today why mean "
    "follow output result results behavior behaviour whatever's happening anyway stuff's "
    "nothing's appropriate accordingly might ship acting "
    "mind having taking"
)
FILLER = COURTESY | WISHES | PADDING

CODE_NOUNS = words(
    "function functions func fn method methods class classes helper helpers util utility module "
    "file component hook decorator constant const type interface struct enum trait middleware "
    "test tests fixture constructor implementation logic property script"
)
# A name beside one of these is a value or belongs to someone else.
VALUE_NOUNS = words(
    "argument arguments arg args parameter parameters param params kwarg kwargs keyword option "
    "options flag flags env environment var variable header headers field fields key keys column "
    "table prop props attribute library lib package crate dependency plugin api event branch "
    "mode format value endpoint route support configurable optional link badge setting "
    "settings warning warnings rule rules review files users"
)
# They belong to something, which must exist: "a docstring for X", "add logging to X".
PART_NOUNS = words(
    "argument arg parameter param kwarg option flag docstring docstrings jsdoc comment comments "
    "docs documentation hints annotations signature default defaults logging check validation "
    "handling test tests coverage method property attribute field message timeout"
)
PROSE_NOUNS = words(
    "comment comments docstring docstrings jsdoc tsdoc javadoc godoc rustdoc typo typos spelling "
    "grammar wording readme changelog docs documentation doc"
)
PROSE_VERBS = words("document mention say note explain describe clarify reword translate")
