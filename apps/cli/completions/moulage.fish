function __moulage_candidates
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    $words[1] --complete $words[2..] "$last" 2>/dev/null
end
complete -c moulage -n 'count (__moulage_candidates) >/dev/null' -f -a '(__moulage_candidates)'
