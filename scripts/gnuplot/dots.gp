# Draws the table of marks as dots with whiskers, after rows.gp. Not a picture itself.

mark_y(unused) = row_y(column(1), column(2))

if (!count("marks")) { plot "+" using (0):(-9) }
if (count("marks") && is_text) {
	plot data index block("marks") using (row_x(number(5))):(mark_y(0)):(known(number(5)) ? \
		repeat("-", row_x(column(6)) - row_x(column(5)) + 1) : "") with labels left, \
	     data index block("marks") using (row_x(column(4))):(mark_y(0)):(symbol(column(3))) \
		with labels
}
if (count("marks") && !is_text) {
	plot for [end = 5:6] data index block("marks") \
		using (row_x(number(end))):(mark_y(0) - 0.22):(0):(0.44):(colour(column(3))) \
		with vectors nohead linewidth 1.3 linecolor rgb variable, \
	     data index block("marks") using (row_x(number(5))):(mark_y(0)):(row_x(number(6)) - \
		row_x(number(5))):(0):(colour(column(3))) \
		with vectors nohead linewidth 1.6 linecolor rgb variable, \
	     data index block("marks") \
		using (row_x(column(4))):(mark_y(0)):(shape(column(3))):(colour(column(3))) \
		with points pointtype variable pointsize dot linecolor rgb variable, "+" using (0):(-9)
}
