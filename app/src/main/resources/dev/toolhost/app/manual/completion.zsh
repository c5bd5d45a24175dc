#compdef toolhost

_toolhost_syntax() {
  case $1 in
    # COMMANDS
  esac
}

_toolhost() {
  local command=toolhost option takes word
  local -a subcommands flags values offered
  _toolhost_syntax $command
  for word in "${(@)words[2,CURRENT-1]}"; do
    if [[ -n $takes ]]; then
      takes=
    elif [[ $word == -- ]]; then
      _files
      return
    elif [[ -n ${(M)subcommands:#$word:*} ]]; then
      command+=" $word"
      _toolhost_syntax $command
    else
      option=$word takes=${${(M)values:#$word=*}#*=}
    fi
  done
  if [[ -z $takes ]] && compset -P 1 '*='; then
    option=${IPREFIX%=} takes=${${${(M)values:#$IPREFIX*}#*=}:-FILE}
  fi

  if [[ $takes == :* ]]; then
    compadd -- ${=takes#:}
  elif [[ -n $takes && $option == --tool ]] || [[ -z $takes && $command == *describe && $PREFIX != -* ]]; then
    offered=(${(f)"$(${(Q)~words[1]} tools 2>/dev/null </dev/null)"})
    compadd -- ${offered%% *}
  elif [[ $takes == DIR ]]; then
    _files -/
  elif [[ -z $takes && $PREFIX == -* ]]; then
    _describe option flags
  elif [[ -z $takes ]] && (( $#subcommands )); then
    _describe command subcommands
  else
    _files
  fi
}

# Loaded from fpath, this file is the body of the function. Sourced, it has to register.
if [[ $funcstack[1] == _toolhost ]]; then
  _toolhost "$@"
else
  compdef _toolhost toolhost
fi
