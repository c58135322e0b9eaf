_paceline() {
  local command= piece choices space
  ((CURRENT > 2)) && command=${words[2]}
  _paceline_choose "$command" "${words[CURRENT - 1]}" "$PREFIX"
  compset -p $((${#PREFIX} - ${#piece}))
  if [[ -z $space ]]; then compadd -S '' -- ${(f)choices}; else compadd -- ${(f)choices}; fi || _files
}
(($+functions[compdef])) || { autoload -Uz compinit && compinit; }
compdef _paceline paceline
