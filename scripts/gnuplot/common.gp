# Reads what every data file has, and defines what every picture uses. Not a picture itself.
#
# A data file is a series of tables with tabs between the fields. Text is only ever read from it
# into variables, so that gnuplot cannot take a label for a command, a macro or markup. No script
# may pass such text to eval.

if (!exists("data")) {
	if (ARG1 eq "") { print "usage: gnuplot -c SCRIPT DATA [OUT.svg|OUT.png|OUT.pdf]"; exit status 1 }
	data = ARG1
	if (ARG2 ne "") { picture_file = ARG2 }
	medium = ARG2 eq "" ? "txt" : ARG2[strlen(ARG2) - 2:]
}
is_text = medium eq "txt"

set encoding utf8
set datafile separator tab

min(a, b) = a < b ? a : b
max(a, b) = a > b ? a : b
known(x) = x == x
snap(x) = is_text && known(x) ? floor(x + 0.5) : x
repeat(c, n) = (s_ = "", sum [j_ = 1:int(n)] (s_ = s_.c, 0), s_)
clip(s, room) = strlen(s) <= room ? s : s[1:max(room - 3, 1)]."..."

# 'stats' visits each record of a table, and record() is its number.
block(name) = "table ".name.":"
record(unused) = int(column(0)) + 1
number(n) = valid(n) ? column(n) : NaN

contents = " "
stats data index block("contents") using (contents = contents.strcol(1)." ".strcol(2)." ", 0) nooutput
count(name) = (at_ = strstrt(contents, " ".name." "), at_ ? int(word(contents[at_:], 2)) : 0)

nr_texts = count("texts")
array text_role[nr_texts]
array text_line[nr_texts]
stats data index block("texts") using (i = record(0), \
	text_role[i] = strcol(1), text_line[i] = strcol(2), 0) nooutput

nr_series = count("series")
array series_name[nr_series + 1]
if (nr_series) {
	stats data index block("series") using (series_name[record(0)] = strcol(1), 0) nooutput
}

nr_axes = count("axes") + 1
array axis_title[nr_axes]
array axis_min[nr_axes]
array axis_max[nr_axes]
array axis_log[nr_axes]
array axis_zero[nr_axes]
array axis_first[nr_axes]
array axis_last[nr_axes]
array tick_at[count("ticks") + 1]
array tick_label[count("ticks") + 1]
if (count("axes")) {
	stats data index block("axes") using (i = record(0), axis_title[i] = strcol(1), \
		axis_min[i] = column(2), axis_max[i] = column(3), axis_log[i] = int(column(4)), \
		axis_zero[i] = number(5), axis_first[i] = int(column(6)), \
		axis_last[i] = int(column(7)), 0) nooutput
	stats data index block("ticks") using (i = record(0), \
		tick_at[i] = column(1), tick_label[i] = strcol(2), 0) nooutput
}

# Where a value lies along axis a, from 0 to 1. A logarithmic axis (1) may keep a place for
# zero, and one that is logarithmic in both directions (2) is linear close to it.
stretch(a, v) = !axis_log[a] ? v : axis_log[a] == 2 ? sgn(v) * log(1 + abs(v) / axis_zero[a]) : \
	log(v > 0 ? v : known(axis_zero[a]) ? axis_zero[a] : axis_min[a])
along(a, v) = !known(v) ? NaN : (stretch(a, v) - stretch(a, axis_min[a])) / \
	(stretch(a, axis_max[a]) - stretch(a, axis_min[a]))

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes do the same in print.
ink = 0x222222
faint = 0x666666
rule = 0xd5d5d5
alarm = 0xc22a00
array palette_of[8] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x444444, 0x999933]
array shape_of[7] = [7, 5, 9, 13, 11, 6, 4]
colour(s) = palette_of[(int(s) - 1) % 8 + 1]
shape(s) = shape_of[(int(s) - 1) % 7 + 1]
symbol(s) = (at_ = (int(s) - 1) % 10 + 1, "*ox#@%&=$~"[at_:at_])
