# Bash completion for ogive. Commands and options come from its help, so they cannot go stale.
_ogive() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --keys) choices="text u64 hex" ;;
    --compress) choices="lz4 none" ;;
    --format)
        choices="tsv mdb ldb"
        [[ ${COMP_WORDS[1]} == load ]] && choices+=" ldb-scan sosd"
        ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices=$("$1" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')" --help --version"
        elif [[ $word == -* ]]; then
            choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | awk '/^  --/ { print $1 }')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _ogive ogive
