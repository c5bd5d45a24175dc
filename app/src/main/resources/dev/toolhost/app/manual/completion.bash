# Completion for toolhost. Where this offers nothing, bash offers file names.

_toolhost_syntax() {
  case $1 in
    # COMMANDS
  esac
}

_toolhost() {
  local command=toolhost current=$2 option='' takes='' word entry subcommands flags values
  _toolhost_syntax "$command"
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ -n $takes ]]; then
      # bash splits --option=value into three words.
      [[ $word == = ]] || takes=
    elif [[ $word == -- ]]; then
      return
    elif [[ " ${subcommands[*]} " == *" $word "* ]]; then
      command+=" $word"
      _toolhost_syntax "$command"
    else
      for entry in "${values[@]}"; do
        [[ $entry == "$word="* ]] && option=$word takes=${entry#*=}
      done
    fi
  done

  local offered=()
  if [[ $takes == :* ]]; then
    read -ra offered <<<"${takes#:}"
  elif [[ -n $takes && $option == --tool ]] || [[ -z $takes && $command == *describe && $current != -* ]]; then
    while read -r word _; do offered+=("$word"); done < <("${1/#\~/$HOME}" tools 2>/dev/null </dev/null)
  elif [[ -z $takes && $current == -* ]]; then
    offered=("${flags[@]}")
  elif [[ -z $takes ]]; then
    offered=("${subcommands[@]}")
  fi
  # Not compgen -W, which would expand a name as if it were code.
  COMPREPLY=()
  for word in "${offered[@]}"; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
  done
  return 0
}

complete -o default -F _toolhost toolhost
