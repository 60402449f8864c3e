# Bars from zero on a linear axis, one for each row and result, with intervals.
#
#   gnuplot -c bars.gp DATA [OUT.svg|OUT.png|OUT.pdf]
#
# marks: row, place, series, value, low, high; and what rows.gp reads

if (!exists("data")) { here = ARG0[1:sum [i = 1:strlen(ARG0)] (strstrt(ARG0[i:], "/") > 0)] }
call here."common.gp" ARG1 ARG2
shape(s) = 5
call here."rows.gp"

mark_y(unused) = row_y(column(1), column(2))

if (!count("marks")) { plot "+" using (0):(-9) }
if (count("marks") && is_text) {
	plot data index block("marks") using (plot_left):(mark_y(0)): \
		(repeat(symbol(column(3)), row_x(column(4)) - plot_left + 1)) with labels left
}
if (count("marks") && !is_text) {
	plot data index block("marks") using (plot_left):(mark_y(0)):(plot_left):(row_x(column(4))): \
		(mark_y(0) - 0.36):(mark_y(0) + 0.36):(colour(column(3))) \
		with boxxyerror fillstyle solid noborder linecolor rgb variable, \
	     for [end = 5:6] data index block("marks") \
		using (row_x(number(end))):(mark_y(0) - 0.2):(0):(0.4) \
		with vectors nohead linecolor rgb ink, \
	     data index block("marks") using (row_x(number(5))):(mark_y(0)):(row_x(number(6)) - \
		row_x(number(5))):(0) with vectors nohead linecolor rgb ink, "+" using (0):(-9)
}
