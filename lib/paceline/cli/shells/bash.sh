# Bash breaks words at = and :, so this reads the line itself. $2 is what Bash will replace.
_paceline() {
  local line=${COMP_LINE:0:COMP_POINT} command= words last piece choices space choice
  read -ra words <<<"$line"
  if [[ $line == *[[:space:]] ]]; then words+=(""); fi
  last=$((${#words[@]} - 1))
  if ((last > 1)); then command=${words[1]}; fi
  _paceline_choose "$command" "${words[last - 1]}" "${words[last]}"

  # A branch's name may hold $ or a quote, so it is quoted, and never given to `compgen -W`.
  COMPREPLY=()
  while IFS= read -r choice; do
    if [[ -n $choice && $choice == "$piece"* ]]; then
      printf -v choice %q "$choice"
      COMPREPLY+=("${2%"$piece"}$choice")
    fi
  done <<<"$choices"
  if [[ -z $space ]] && ((${#COMPREPLY[@]})); then compopt -o nospace 2>/dev/null; fi
}
complete -o default -F _paceline paceline
