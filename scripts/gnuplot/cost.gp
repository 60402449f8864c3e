# Time per operation, a dot with its interval for each row and result.
#
#   gnuplot -c cost.gp DATA [OUT.svg|OUT.png|OUT.pdf]
#
# marks: row, place, series, value, low, high; and what rows.gp reads

if (!exists("data")) { here = ARG0[1:sum [i = 1:strlen(ARG0)] (strstrt(ARG0[i:], "/") > 0)] }
call here."common.gp" ARG1 ARG2
call here."rows.gp"
call here."dots.gp"
