#!/bin/sh
# The plugin's hook for the event named in $1: it hands over to the installed package.
# This runs before every tool call, so it is shell, and starts no interpreter of its own.

event=$1
settings=${CLAUDE_PROJECT_DIR:-.}/.claude

# Whether `forge init` has put our command under this event in that settings file.
# With quotes as the separator, each JSON string is one record, however the file is laid out.
wired_in() {
    [ -f "$1" ] && awk -v RS='"' -v event="$event" '
        /^[ \t\r\n]*:/ && previous ~ /^[A-Z][a-z][A-Za-z]+$/ { current = previous }
        current == event && /(^|[\/ ])forge([-_]hooks)?(\.exe)?\047? hook( --agent[ =]claude)?(; exit 0)?$/ { found = 1 }
        { previous = $0 }
        END { exit !found }' "$1"
}

# Once in a session, or else at each start where there is nowhere to note it.
first_time() {
    notes=${CLAUDE_PLUGIN_DATA:-}
    if [ -n "$notes" ] && [ -n "$CLAUDE_CODE_SESSION_ID" ] && mkdir -p "$notes" 2>/dev/null; then
        mkdir "$notes/told-$CLAUDE_CODE_SESSION_ID" 2>/dev/null
    else
        [ "$event" = SessionStart ]
    fi
}

tell_how_to_install() {
    case $CLAUDE_PLUGIN_ROOT in
        "" | *[!A-Za-z0-9_./@+\ -]*) source=PATH_TO_A_CLONE ;; # it would need escaping twice
        *) source="'$CLAUDE_PLUGIN_ROOT'" ;;
    esac
    printf '{"systemMessage": "%s %s"}\n' \
        "forge: no gate is running, because forge-hooks is not on PATH." \
        "Install it with: uv tool install $source (or pipx install $source)"
}

# Personal settings name the program by its full path, so they work with nothing on PATH.
if ! wired_in "$settings/settings.local.json"; then
    if command -v forge-hooks >/dev/null; then
        wired_in "$settings/settings.json" || exec forge-hooks hook
    elif first_time; then
        tell_how_to_install
    fi
fi
exit 0
