#include "plot/rows.h"

void rows_add(struct rows *rows, const char *name)
{
	rows->row = CHART_ADD(rows->chart, "rows", FIELD_TEXT("name", name));
	rows->place = 0;
}

static void add_note(struct rows *rows, size_t column, bool is_detail, const char *text)
{
	rows->column = column;
	CHART_ADD(rows->chart, "notes", FIELD_NUMBER("row", rows->row),
		  FIELD_NUMBER("place", rows->place), FIELD_NUMBER("column", column),
		  FIELD_NUMBER("detail", is_detail), FIELD_TEXT("text", text));
}

void rows_line(struct rows *rows, const char *note)
{
	rows->place++;
	add_note(rows, 1, false, note);
}

void rows_note(struct rows *rows, const char *note)
{
	add_note(rows, rows->column + 1, false, note);
}

void rows_detail(struct rows *rows, const char *note)
{
	add_note(rows, rows->column + 1, true, note);
}

void rows_remark(struct rows *rows, const char *remark)
{
	rows->place++;
	add_note(rows, 0, false, remark);
}

void rows_mark(struct rows *rows, size_t series, struct estimate value)
{
	axis_cover_estimate(&rows->axis, value);
	CHART_ADD(rows->chart, "marks", FIELD_NUMBER("row", rows->row),
		  FIELD_NUMBER("place", rows->place), FIELD_NUMBER("series", series),
		  FIELD_NUMBER("value", value.value), FIELD_NUMBER("low", value.low),
		  FIELD_NUMBER("high", value.high));
}
