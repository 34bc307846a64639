# A model that taps the tin mug, and then says that it is done.
prompt=$(cat)
case "$prompt" in
  *"Actions already made"*) reply='\"reply\":\"done\"' ;;
  *) reply='\"reply\":\"do\",\"verb\":\"tap\",\"element\":'$(printf %s "$prompt" | sed -n 's/.*\[\([0-9]*\)\] button \\"Tin mug.*/\1/p') ;;
esac
printf '{"text":"{%s}"}' "$reply"
