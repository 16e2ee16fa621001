#!/usr/bin/env bash
# Adds this folder's Moulage to your PATH, menu and shells, by links under ~/.local.
#
#   ./install.sh            adds it; run it again after moving the folder
#   ./install.sh --remove   takes it out again
set -euo pipefail
folder=$(dirname "$(readlink -f "$0")")
program=$HOME/.local/bin/moulage
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=applications/moulage.desktop
linked=(
  bash-completion/completions/moulage fish/vendor_completions.d/moulage.fish
  zsh/site-functions/_moulage icons/hicolor/scalable/apps/moulage.svg mime/packages/moulage.xml
)

if [[ $# -gt 0 && $* != --remove ]]; then
  sed -n '2,5s/^# \?//p' "$0" >&2
  exit 2
elif [[ -e $program && ! -L $program ]]; then
  echo "$program is another installation, which would be lost; remove it first." >&2
  exit 1
elif (($# > 0)); then
  rm -f "$program" "$data/$entry" "${linked[@]/#/"$data/"}"
else
  mkdir -p "${program%/*}" "$data/${entry%/*}"
  ln -sfn "$folder/bin/moulage" "$program"
  for name in "${linked[@]}"; do
    mkdir -p "$data/${name%/*}"
    ln -sfn "$folder/share/$name" "$data/$name"
  done
  # A menu's PATH may lack ~/.local/bin. An entry escapes a quoted word, and then the whole line.
  quoted=$(sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g' <<<"$program")
  {
    grep -v '^Exec=' "$folder/share/$entry"
    printf 'Exec="%s" studio %%f\n' "$quoted"
  } >"$data/$entry"
  echo "Moulage is in your menu, and at $program."
fi
if type -P update-mime-database >/dev/null && [[ -d $data/mime/packages ]]; then
  update-mime-database "$data/mime" 2>/dev/null
fi
