# Opens the picture and writes its heading, legend and caption. Not a picture itself.
#
# Everything is laid out in columns and lines of text, from the top left, so that one layout
# serves both pictures and terminals. The caller sets page_columns and body_lines, and draws from
# line body_top on, in those coordinates.

column_px = 7.2
line_px = 18
edge = is_text ? 0 : 2
is_caption(i) = text_role[i] eq "caption"
nr_captions = sum [i = 1:nr_texts] is_caption(i)
heading_lines = nr_texts - nr_captions + (is_text ? 0 : 1.2)

array legend_column[nr_series + 1]
array legend_line[nr_series + 1]
legend_lines = nr_series > 0
at = edge
do for [s = 1:nr_series] {
	room = strlen(series_name[s]) + 6
	if (at > edge && at + room > page_columns) { at = edge; legend_lines = legend_lines + 1 }
	legend_column[s] = at
	legend_line[s] = heading_lines + legend_lines - 1
	at = at + room
}

body_top = heading_lines + legend_lines + (is_text ? 1 : 0.6)
page_lines = body_top + body_lines + nr_captions + (is_text ? 2 : 1.2)
width_px = ceil(page_columns * column_px)
height_px = ceil(page_lines * line_px)
zoom = medium eq "png" && height_px < 4000 ? 1.5 : 1

if (is_text) {
	set terminal dumb nofeed noenhanced size page_columns + 1, page_lines + 1
}
if (medium eq "svg") {
	set terminal svg noenhanced size width_px, height_px font "sans-serif,12" background "white"
}
if (medium eq "png") {
	if (height_px > 32767) { print "too many rows for a PNG: write SVG, or pick fewer"; exit status 1 }
	set terminal pngcairo noenhanced size width_px * zoom, height_px * zoom \
		font "sans-serif,12" fontscale 0.75 * zoom linewidth zoom background "white"
}
if (medium eq "pdf") {
	set terminal pdfcairo noenhanced size width_px / 96., height_px / 96. \
		font "sans-serif,12" fontscale 0.5625 linewidth 1 background "white"
}
if (!strstrt(" txt svg png pdf ", " ".medium." ")) { print "name the output .svg, .png or .pdf"; exit status 1 }
if (exists("picture_file")) { set output picture_file }
dot = medium eq "png" ? 1.15 * zoom : medium eq "pdf" ? 0.7 : 0.75

# The plot is the whole page, and its coordinates are columns and lines.
set key off noautotitle
unset border
unset tics
set margins 0, 0, 0, 0
if (is_text) {
	# Some versions drop text on the edge, so a column and a line are spare. A quarter of a cell
	# in, those that truncate and those that round find the same cell.
	set xrange [-1.25:page_columns - 1.25]
	set yrange [page_lines - 0.75:-0.75]
} else {
	set xrange [0:page_columns]
	set yrange [page_lines - 0.5:-0.5]
}

at = is_text ? 0 : 0.6
caption_at = body_top + body_lines + (is_text ? 1 : 0.6)
do for [i = 1:nr_texts] {
	if (text_role[i] eq "title") {
		set label text_line[i] at edge, at font "sans-serif,16" textcolor rgb ink
		at = at + (is_text ? 1 : 1.3)
	}
	if (text_role[i] eq "subtitle" || text_role[i] eq "warning") {
		set label text_line[i] at edge, at textcolor rgb (text_role[i] eq "warning" ? alarm : faint)
		at = at + 1
	}
	if (is_caption(i)) {
		set label text_line[i] at edge, caption_at font "sans-serif,11" textcolor rgb faint
		caption_at = caption_at + 1
	}
}
do for [s = 1:nr_series] {
	if (is_text) {
		set label symbol(s) at legend_column[s], legend_line[s]
	} else {
		set label "" at legend_column[s] + 0.6, legend_line[s] \
			point pointtype shape(s) pointsize dot linecolor rgb colour(s)
	}
	set label series_name[s] at legend_column[s] + 2, legend_line[s] textcolor rgb ink
}
