# The row allows 8,000 calls.
deep() { (($1 == 0)) || deep $(($1 - 1)); }

read -r what
read -r word
read -r x
[[ $what == accents ]] || LC_ALL=C
printf -v mib '%1048576s' ''
case $what in
  accents) printf -v what '%s %d %.1f' "$word" ${#word} "$((2 * ${x/./}))e-1" ;;
  file) read -r what <input.txt ;;
  deep) deep 2000 ;;
  garbage) for _ in {1..300}; do kept=$mib; done ;;
  fits) for i in {1..72}; do kept[i]=$mib; done ;;
  creep) for i in {1..140}; do kept[i]=$mib; done ;;
  huge) for _ in {1..12}; do mib+=$mib; done ;;
  throw) : "${unset:?boom}" ;;
  flood) while :; do echo "$mib"; done ;;
  bulk) echo "$mib$mib"; for _ in {1..9}; do echo "$mib" >&2; done ;;
  idle) exec sleep 600 ;;
esac
echo "$what"
[[ $what != exit ]]
