# Stacked bars on both sides of zero, with a whisker for each row's total.
#
#   gnuplot -c stacked.gp DATA [OUT.svg|OUT.png|OUT.pdf]
#
# segments: row, place, series, from, to, is certain; the last series is the remainder
# marks:    row, place, unused, total, low, high; and what rows.gp reads

if (!exists("data")) { here = ARG0[1:sum [i = 1:strlen(ARG0)] (strstrt(ARG0[i:], "/") > 0)] }
call here."common.gp" ARG1 ARG2

# A CPU can have more mitigations than the common palette has colours, and grey is the remainder's.
array hue[12] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x999933, 0x882255, \
	0x332288, 0x44aa99, 0x8c510a, 0xaa4499]
colour(s) = s == nr_series ? 0x888888 : hue[(int(s) - 1) % 12 + 1]
symbol(s) = (at_ = (int(s) - 1) % 13 + 1, s == nr_series ? "?" : "#*ox@%&=$~vzs"[at_:at_])
shape(s) = 5
call here."rows.gp"
reference = 0
eval draw_reference

y(unused) = row_y(column(1), column(2))
if_certain(wanted, x) = column(6) == wanted ? x : NaN

if (!count("segments")) { plot "+" using (0):(-9) }
if (count("segments") && is_text) {
	plot data index block("segments") using (row_x(column(4)) + (column(4) >= 0)):(y(0)): \
		(repeat(column(6) > 0 ? symbol(column(3)) : ".", row_x(column(5)) - row_x(column(4)))) \
		with labels left
}
if (count("segments") && !is_text) {
	plot for [certain = 0:1] data index block("segments") \
		using (if_certain(certain, plot_left)):(y(0)):(row_x(column(4))):(row_x(column(5))): \
		(y(0) - 0.42):(y(0) + 0.42):(colour(column(3))) \
		with boxxyerror fillstyle solid (certain ? 1 : 0.35) noborder linecolor rgb variable, \
	     for [end = 5:6] data index block("marks") \
		using (row_x(number(end))):(y(0) - 0.2):(0):(0.4) \
		with vectors nohead linecolor rgb ink, \
	     data index block("marks") using (row_x(number(5))):(y(0)):(row_x(number(6)) - \
		row_x(number(5))):(0) with vectors nohead linecolor rgb ink, \
	     data index block("marks") using (row_x(number(4))):(y(0)) \
		with points pointtype 7 pointsize dot * 0.6 linecolor rgb ink
}
