# shellcheck shell=bash
# Bash completion. With no candidates from the program, Bash offers files.
_moulage() {
  mapfile -t COMPREPLY < <("${1/#\~/"$HOME"}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _moulage moulage
