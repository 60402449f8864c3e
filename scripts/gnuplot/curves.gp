# A grid of panels with curves in them: scaling, sweeps, trends and latency distributions.
#
#   gnuplot -c curves.gp DATA [OUT.svg|OUT.png|OUT.pdf]
#
# panels: title, x axis, y axis
# keys:   panel, series, name; a legend for that panel alone
# guides: panel, x, y, x, y, label; a dashed line
# points: panel, series, x, y, low, high, has a dot, is joined to the one before

if (!exists("data")) { here = ARG0[1:sum [i = 1:strlen(ARG0)] (strstrt(ARG0[i:], "/") > 0)] }
call here."common.gp" ARG1 ARG2

nr_panels = count("panels")
array panel_title[nr_panels]
array x_axis[nr_panels]
array y_axis[nr_panels]
stats data index block("panels") using (i = record(0), panel_title[i] = strcol(1), \
	x_axis[i] = int(column(2)), y_axis[i] = int(column(3)), 0) nooutput

nr_keys = count("keys")
array key_panel[nr_keys + 1]
array key_series[nr_keys + 1]
array key_name[nr_keys + 1]
if (nr_keys) {
	stats data index block("keys") using (i = record(0), key_panel[i] = int(column(1)), \
		key_series[i] = int(column(2)), key_name[i] = strcol(3), 0) nooutput
}

across = is_text || nr_panels == 1 ? 1 : 2
page_columns = is_text ? 72 : 124
panel_columns = (page_columns - (is_text ? 0 : 2)) / across
plot_columns = panel_columns - 14
plot_lines = is_text ? 12 : across == 1 ? 18 : 10

# Place the keys, and find how many lines the longest legend takes.
array key_column[nr_keys + 1]
array key_line[nr_keys + 1]
key_lines = 0
do for [k = 1:nr_keys] {
	room = strlen(key_name[k]) + 5
	if (k == 1 || key_panel[max(k - 1, 1)] != key_panel[k]) { at = 0; line = 1 }
	if (at && at + room > panel_columns) { at = 0; line = line + 1 }
	key_column[k] = at
	key_line[k] = line
	key_lines = max(key_lines, line)
	at = at + room
}

# Long names along the x axis are slanted, which takes more room below.
longest = 0
do for [p = 1:nr_panels] {
	do for [t = axis_first[x_axis[p]]:axis_last[x_axis[p]]] {
		longest = max(longest, strlen(tick_label[t]))
	}
}
slanted = !is_text && longest > 7
tick_lines = slanted ? 1 + longest * 0.27 : 1
head_lines = key_lines + (is_text ? 2 : 2.1)
panel_lines = head_lines + plot_lines + tick_lines + (is_text ? 3 : 2.5)
body_lines = ceil(real(nr_panels) / across) * panel_lines - (is_text ? 1 : 0.6)

call here."page.gp"

panel_left(p) = edge + (int(p) - 1) % across * panel_columns
panel_top(p) = body_top + (int(p) - 1) / across * panel_lines
left_of(p) = panel_left(p) + 8
bottom_of(p) = panel_top(p) + head_lines + plot_lines
inside(share) = known(share) ? max(0, min(1, share)) : NaN
at_x(p, v) = snap(left_of(p) + plot_columns * inside(along(x_axis[int(p)], v)))
at_y(p, v) = snap(bottom_of(p) - plot_lines * inside(along(y_axis[int(p)], v)))

do for [p = 1:nr_panels] {
	x0 = left_of(p); x1 = x0 + plot_columns
	y0 = bottom_of(p); y1 = y0 - plot_lines
	set label clip(panel_title[p], panel_columns - (is_text ? 0 : 5)) at panel_left(p), panel_top(p) \
		font "sans-serif,13" textcolor rgb ink
	set label axis_title[y_axis[p]] at panel_left(p), panel_top(p) + key_lines + 1 \
		font "sans-serif,11" textcolor rgb faint
	set label axis_title[x_axis[p]] at (x0 + x1) / 2, y0 + tick_lines + (is_text ? 1 : 0.75) center \
		font "sans-serif,11" textcolor rgb faint
	if (is_text) {
		do for [y = y1:y0] { set label (y < y0 ? "|" : "+".repeat("-", plot_columns)) at x0, y }
	} else {
		set arrow from x0, y0 to x0, y1 nohead back linecolor rgb faint
		set arrow from x0, y0 to x1, y0 nohead back linecolor rgb faint
	}

	free = y0 + 1
	do for [t = axis_first[y_axis[p]]:axis_last[y_axis[p]]] {
		y = at_y(p, tick_at[t])
		if (!is_text && y < y0) { set arrow from x0, y to x1, y nohead back \
			linecolor rgb (tick_at[t] == 0 ? faint : rule) }
		if (y <= free) {
			set label tick_label[t] at x0 - 1, y right font "sans-serif,11" textcolor rgb ink
			free = y - (is_text ? 1 : 0.8)
		}
	}
	free = 0
	do for [t = axis_first[x_axis[p]]:axis_last[x_axis[p]]] {
		x = at_x(p, tick_at[t])
		half = slanted ? 1 : strlen(tick_label[t]) * (is_text ? 0.5 : 0.48)
		if (x - half < free) { continue }
		free = x + half + 1
		if (!is_text && x > x0) { set arrow from x, y0 to x, y1 nohead back linecolor rgb rule }
		if (slanted) {
			set label tick_label[t] at x, y0 + 0.6 right rotate by 40 font "sans-serif,11" \
				textcolor rgb ink
		} else {
			set label tick_label[t] at x, y0 + (is_text ? 1 : 0.75) center font "sans-serif,11" \
				textcolor rgb ink
		}
	}
}
do for [k = 1:nr_keys] {
	x = panel_left(key_panel[k]) + key_column[k]
	y = panel_top(key_panel[k]) + key_line[k]
	set label (is_text ? symbol(key_series[k]) : "") at x, y
	if (!is_text) {
		set label "" at x + 0.6, y point pointtype shape(key_series[k]) pointsize dot \
			linecolor rgb colour(key_series[k])
	}
	set label key_name[k] at x + 2, y font "sans-serif,11" textcolor rgb ink
}

# Each of these is about the current record.
px(n) = at_x(column(1), number(n))
py(n) = at_y(column(1), number(n))
step(unused) = (from_x = last_x, from_y = last_y, last_x = px(3), last_y = py(4), column(8) > 0 ? from_x : NaN)
last_x = last_y = NaN
guide_y(n, line) = known(number(n)) ? py(n) : bottom_of(column(1)) - line

guides = 'data index block("guides") \
		using (px(2)):(guide_y(3, 0)):(px(4) - px(2)):(guide_y(5, plot_lines) - guide_y(3, 0)) \
		with vectors nohead dashtype (10, 8) linecolor rgb faint, \
	data index block("guides") using (px(4) + 0.6):(guide_y(5, plot_lines) + 0.4):(strcol(6)) \
		with labels left font "sans-serif,10" textcolor rgb faint,'
text_guides = 'for [i = 0:20] data index block("guides") \
		using (snap(px(2) + (px(4) - px(2)) * i / 20.)): \
		(snap(guide_y(3, 0) + (guide_y(5, plot_lines) - guide_y(3, 0)) * i / 20.)):("-") with labels,'
text_points = 'for [i = 0:plot_lines] data index block("points") \
		using (py(6) < py(5) && py(6) + i <= py(5) ? px(3) : NaN):(py(6) + i):(":") with labels, \
	for [i = 1:39] data index block("points") using (at_ = step(0), \
		snap(at_ + (last_x - from_x) * i / 40.)):(snap(from_y + (last_y - from_y) * i / 40.)): \
		(column(7) > 0 ? "." : symbol(column(2))) with labels, \
	data index block("points") using (column(7) > 0 ? px(3) : NaN):(py(4)):(symbol(column(2))) \
		with labels,'
points = 'data index block("points") \
		using (step(0)):(from_y):(last_x - from_x):(last_y - from_y):(colour(column(2))) \
		with vectors nohead linewidth 1.7 linecolor rgb variable, \
	data index block("points") using (px(3)):(py(5)):(0):(py(6) - py(5)):(colour(column(2))) \
		with vectors nohead linewidth 1.2 linecolor rgb variable, \
	for [end = 5:6] data index block("points") \
		using (px(3) - 0.5):(py(end)):(1):(0):(colour(column(2))) \
		with vectors nohead linewidth 1.2 linecolor rgb variable, \
	data index block("points") \
		using (column(7) > 0 ? px(3) : NaN):(py(4)):(shape(column(2))):(colour(column(2))) \
		with points pointtype variable pointsize dot linecolor rgb variable,'

eval "plot ".(!count("guides") ? "" : is_text ? text_guides : guides). \
	(!count("points") ? "" : is_text ? text_points : points).' "+" using (0):(-9)'
