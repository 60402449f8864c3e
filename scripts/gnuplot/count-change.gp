# The same as change.gp, for differences in place of ratios.
#
#   gnuplot -c count-change.gp DATA [OUT.svg|OUT.png|OUT.pdf]

if (!exists("data")) { here = ARG0[1:sum [i = 1:strlen(ARG0)] (strstrt(ARG0[i:], "/") > 0)] }
no_change = 0
call here."change.gp" ARG1 ARG2
