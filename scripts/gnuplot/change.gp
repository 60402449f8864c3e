# The ratio of each row to its baseline, with its interval, coloured by verdict.
#
#   gnuplot -c change.gp DATA [OUT.svg|OUT.png|OUT.pdf]
#
# marks: row, place, series, ratio, low, high; the series are verdicts; and what rows.gp reads

if (!exists("data")) { here = ARG0[1:sum [i = 1:strlen(ARG0)] (strstrt(ARG0[i:], "/") > 0)] }
call here."common.gp" ARG1 ARG2

by_verdict(s, slower, faster, same, other) = (name_ = series_name[int(s)], \
	name_ eq "slower" || name_ eq "more" ? slower : \
	name_ eq "faster" || name_ eq "fewer" ? faster : name_ eq "same" ? same : other)
colour(s) = by_verdict(s, 0xd55e00, 0x0072b2, 0x444444, 0x888888)
shape(s) = by_verdict(s, 9, 11, 7, 6)
symbol(s) = by_verdict(s, ">", "<", "=", "?")

call here."rows.gp"
reference = exists("no_change") ? no_change : 1
eval draw_reference
call here."dots.gp"
