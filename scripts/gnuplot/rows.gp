# Lays out named rows beside the first axis, with notes after each line. Not a picture itself.
#
# rows:  name
# notes: row, place in the row (from 1), column, is left out of text, text; one in column 0 stands
#        in place of the mark
#
# The caller then draws at column row_x(value) of line row_y(row, place).

nr_rows = count("rows")
array row_name[nr_rows]
stats data index block("rows") using (row_name[record(0)] = strcol(1), 0) nooutput

nr_notes = count("notes")
array note_row[nr_notes]
array note_place[nr_notes]
array note_column[nr_notes]
array note_text[nr_notes]
stats data index block("notes") using (i = record(0), note_row[i] = int(column(1)), \
	note_place[i] = int(column(2)), note_column[i] = int(column(3)), \
	note_text[i] = is_text && column(4) > 0 ? "" : strcol(5), 0) nooutput

name_columns = 0
do for [r = 1:nr_rows] { name_columns = max(name_columns, strlen(row_name[r])) }

places = 1
array note_width[4] = [0, 0, 0, 0]
do for [i = 1:nr_notes] {
	places = max(places, note_place[i])
	c = note_column[i]
	if (c && note_text[i] ne "") {
		note_width[c] = max(note_width[c], strlen(note_text[i]) + (is_text ? 1 : 3))
	}
}
columns_after(c) = sum [later = c + 1:4] note_width[later]
note_columns = columns_after(0)

margin = is_text ? 2 : 7
page_columns = max(is_text ? 72 : 124, name_columns + note_columns + margin + (is_text ? 20 : 60))
plot_left = name_columns + (is_text ? 1 : 5)
plot_columns = page_columns - name_columns - note_columns - margin

# A long list repeats the scale, so that one is always in sight.
place_lines = is_text ? 1 : 0.85
row_lines = places * place_lines + (is_text ? 0 : 0.35)
nr_sections = ceil(nr_rows * row_lines / 45.)
section_rows = ceil(real(nr_rows) / nr_sections)
nr_sections = ceil(real(nr_rows) / section_rows)
scale_lines = is_text ? 1 : 1.3
body_lines = nr_rows * row_lines + nr_sections * scale_lines + 1

call here."page.gp"

row_top(r) = body_top - 0.5 + (r - 1) * row_lines + (int(r) - 1) / section_rows * scale_lines
row_y(r, place) = row_top(r) + row_lines / 2. + (place - (places + 1) / 2.) * place_lines
row_x(v) = (at_ = along(1, v), known(at_) ? snap(plot_left + plot_columns * max(0, min(1, at_))) : NaN)

do for [r = 1:nr_rows] {
	set label row_name[r] at edge, row_y(r, is_text ? 1 : (places + 1) / 2.) textcolor rgb ink
	if (!is_text && r % 2) {
		set object rectangle from edge - 1, row_top(r) to page_columns - edge + 1, \
			row_top(r) + row_lines behind fillcolor rgb 0xf4f5f7 fillstyle solid noborder
	}
}
do for [i = 1:nr_notes] {
	y = row_y(note_row[i], note_place[i])
	if (note_column[i] && note_text[i] ne "") {
		set label note_text[i] at page_columns - edge - columns_after(note_column[i]), y right \
			textcolor rgb ink
	}
	if (!note_column[i]) {
		set label clip(note_text[i], page_columns - edge - plot_left) at plot_left, y front \
			textcolor rgb alarm
	}
}

# Where the ticks are too close, every second or third has a label, counting from "no change".
stride = 1
anchor = axis_first[1]
do for [t = axis_first[1] + 1:axis_last[1]] {
	room = plot_columns * (along(1, tick_at[t]) - along(1, tick_at[t - 1]))
	stride = max(stride, ceil(((strlen(tick_label[t]) + strlen(tick_label[t - 1])) / 2. + 1) / room))
	if (tick_label[t] eq "0" || tick_label[t] eq "1x") { anchor = t }
}
do for [section = 0:nr_sections - 1] {
	from = row_top(section * section_rows + 1)
	to = row_top(min((section + 1) * section_rows, nr_rows)) + row_lines
	do for [t = axis_first[1]:axis_last[1]] {
		x = row_x(tick_at[t])
		if (!is_text) { set arrow from x, from to x, to nohead back linecolor rgb rule }
		if ((t - anchor) % stride == 0) {
			set label tick_label[t] at x, to + scale_lines / 2. center textcolor rgb faint
		}
	}
}
set label axis_title[1] at plot_left + plot_columns / 2, body_top + body_lines - 1 center textcolor rgb ink

# Draws a line down all the rows at the value in 'reference'.
draw_reference = 'do for [r = 1:nr_rows] { \
	if (is_text) { set label "|" at row_x(reference), row_y(r, 1) back } else { \
	set arrow from row_x(reference), row_top(r) to row_x(reference), row_top(r) + row_lines \
		nohead back linecolor rgb faint } }'
