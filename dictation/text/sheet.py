"""Lists the spoken commands of a language for people, from the data by which they are obeyed."""

from dictation.text.commands import Action, Commands, key
from dictation.text.patterns import load_patterns

Row = tuple[list[str], str]
"""Ways to say a command, and what it does."""

_MOST_WAYS = 4
_GROUPS = {
    "Select": {
        Action.SELECT: "Selects it. What you say next replaces it",
        Action.SELECT_AGAIN: "Selects the same words in another place",
        Action.SELECT_THAT: "Selects what was written last",
        Action.SELECT_ALL: "Selects the whole text",
        Action.UNSELECT: "Ends the selection",
    },
    "Move": {
        Action.GO_BEFORE: "Puts the cursor before those words",
        Action.GO_AFTER: "Puts it after them",
        Action.GO_TO: "To the start or the end",
        Action.MOVE: "By steps",
    },
    "Mend": {
        Action.SCRATCH: "Takes back what you just said",
        Action.DELETE: "Erases it",
        Action.DELETE_THAT: "Erases the selection, or what was written last",
        Action.DELETE_WORD: "Erases the word before the cursor",
        Action.DELETE_SENTENCE: "Erases the sentence before the cursor",
        Action.REPLACE: "Changes words anywhere in the text",
        Action.CORRECT: "Numbers other readings of those words",
        Action.CORRECT_THAT: "The same for the selection, or what was written last",
        Action.CHOOSE: "Takes one of them",
        Action.SPELL: "Writes the letters",
        Action.AS_SPOKEN: "Puts back your words unpolished",
        Action.UNDO: "Takes back the last change",
        Action.REDO: "Makes it again",
        Action.TYPE_THAT: "Writes a command whose words were not found",
    },
    "Format": {
        Action.CAPITALISE: "Like This",
        Action.ALL_CAPS: "LIKE THIS",
        Action.LOWER_CASE: "like this",
        Action.BOLD: "Bold, where the app has it",
        Action.ITALIC: "Italic, where the app has it",
        Action.CUT: "Cuts to the clipboard",
        Action.COPY: "Copies to the clipboard",
        Action.PASTE: "Pastes from the clipboard",
        Action.BULLET: "Begins an item of a list",
        Action.NUMBER: "Begins a numbered item",
        Action.UPPER: "USER NAME",
        Action.SNAKE: "user_name",
        Action.CAMEL: "userName",
        Action.PASCAL: "UserName",
        Action.KEBAB: "user-name",
        Action.CONSTANT: "USER_NAME",
    },
    "Keys": {
        Action.PRESS: "Presses any key, also in a menu or a dialog",
        Action.ENTER: "Enter",
        Action.TAB: "Tab",
    },
    "Dictation": {
        Action.SLEEP: "Ignores what you say…",
        Action.WAKE: "…until this",
        Action.STOP: "Turns the microphone off",
        Action.SWITCH: "Changes the language",
        Action.REMEMBER: "Makes a hotword of what you just said",
        Action.INSERT: "Types held text",
        Action.HELP: "Shows this sheet, or hides it",
    },
}
_BREAKS = {"\n": "A new line", "\n\n": "A new paragraph"}


def sheet(commands: Commands, language: str) -> dict[str, list[Row]]:
    """By heading."""
    groups = {
        title: [
            (ways, does)
            for action, does in own.items()
            if (ways := phrases_for(action, commands, language))
        ]
        for title, own in _GROUPS.items()
    }
    marks: dict[str, list[str]] = {}
    for phrase in commands.phrases:
        for app, own in {"": commands.keys, **commands.keys_in}.items():
            if keys := own.get(key(phrase)):
                groups["Keys"].append(
                    ([phrase], ", ".join(map(str, keys)) + f" in {app}" * bool(app))
                )
        if mark := commands.marks.get(key(phrase)):
            marks.setdefault(_BREAKS.get(mark, mark.replace("\n", "⏎").strip()), []).append(phrase)
    groups["Punctuation"] = [(ways, mark) for mark, ways in marks.items()]
    return {title: rows for title, rows in groups.items() if rows}


def phrases_for(action: Action, commands: Commands, language: str) -> list[str]:
    own = [phrase for phrase in commands.phrases if commands.actions.get(key(phrase)) is action]
    if action is Action.REPLACE:
        own = [f"{phrase} … {min(commands.replace_with, default='')} …" for phrase in own]
    elif not action.is_complete:
        own = [f"{phrase} …" for phrase in own]
    shown = load_patterns(language).shown(action)
    ways = [*own, *(each for each in shown if key(each) not in commands.removed)]
    return list(dict.fromkeys(ways))[:_MOST_WAYS]
