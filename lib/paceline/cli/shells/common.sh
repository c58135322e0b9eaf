# Prints the values of the knob $1, one a line.
_paceline_values() {
  if [[ $1 == ref ]]; then
    printf '%s\n' HEAD
    git for-each-ref --format='%(refname:short)' refs/heads refs/tags refs/remotes 2>/dev/null
  else
    _paceline_list "knob $1"
  fi
}

# Reads the value of --vary, --set or --variant in `piece`, and leaves its last part there.
_paceline_knob() {
  local flag=$1 knob= given= value
  if [[ $flag == --variant ]]; then
    [[ $piece == *:* ]] || return 0
    piece=${piece#*:}
    piece=${piece##*,}
  fi
  if [[ $piece != *=* ]]; then
    choices=$(_paceline_list knobs) space=
    return 0
  fi
  knob=${piece%%=*} piece=${piece#*=}
  [[ $flag == --set ]] || space=
  if [[ $flag == --vary && $piece == *,* ]]; then given=${piece%,*} piece=${piece##*,}; fi
  choices=$(_paceline_values "$knob" | while IFS= read -r value; do
    [[ ,$given, == *,"$value",* ]] || printf '%s\n' "$value"
  done)
}

# Takes the command, the word before and the word being typed. It sets the caller's variables:
# `piece` is the end of the word that is to be completed, `choices` has what may stand there,
# one a line, and `space` is empty if no space should follow.
_paceline_choose() {
  local command=$1 flag=$2
  piece=$3 choices= space=yes
  if [[ $piece == --*=* ]]; then flag=${piece%%=*} piece=${piece#*=}; fi
  if [[ $piece == -* && -n $command ]]; then
    choices=$(_paceline_list "$command")
  elif [[ -z $command || "$command $flag" == "help help" ]]; then
    choices=$(_paceline_list commands)
  elif [[ $flag == --vary || $flag == --set || $flag == --variant ]]; then
    _paceline_knob "$flag"
  else
    choices=$(_paceline_list "$command $flag")
  fi
}
