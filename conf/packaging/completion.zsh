#compdef ndfc-host
# Completion for ndfc-host. Commands and flags are read from its --help.

local word line
local -a command flags names match mbegin mend

for word in "${(@)words[2,CURRENT-1]}"; do
    [[ $word == -* || $#command == 2 ]] && break
    command+=($word)
done

for line in ${(f)"$(${~words[1]} help $command 2>/dev/null)"}; do
    if [[ $line =~ "^  $words[CURRENT-1] ([^ ]+)" && $words[CURRENT-1] == --* ]]; then
        if [[ $match[1] == *'|'* ]]; then
            compadd -- ${(s:|:)match[1]}
        else
            _files
        fi
        return
    elif [[ $line =~ '^  (--[a-z-]+)( [^ ]+)? *(.*)$' ]]; then
        flags+=("$match[1]:$match[3]")
    elif [[ $line =~ '^  ([a-z][a-z-]*)( ([a-z-]+))?  +([A-Z].*)$' ]]; then
        if (($#command)); then
            names+=("$match[3]:$match[4]")
        elif [[ -z $match[3] ]]; then
            names+=("$match[1]:$match[4]")
        elif [[ -z ${(M)names:#$match[1](|:*)} ]]; then
            names+=($match[1])
        fi
    fi
done

if [[ $PREFIX == -* ]]; then
    _describe flag flags
elif (($#names && CURRENT == $#command + 2)); then
    _describe command names
else
    _files
fi
