#include "report/plot/rows.h"

void rows_add(struct rows *rows, const char *name)
{
	rows->row = CHART_ADD(rows->chart, "rows", FIELD_TEXT("name", name));
	rows->place = 0;
}

void rows_line(struct rows *rows, const char *note, const char *remark)
{
	rows->place++;
	CHART_ADD(rows->chart, "lines", FIELD_NUMBER("row", rows->row),
		  FIELD_NUMBER("place", rows->place), FIELD_TEXT("note", note),
		  FIELD_TEXT("remark", remark));
}

void rows_mark(struct rows *rows, size_t series, struct estimate value)
{
	axis_cover_estimate(&rows->axis, value);
	CHART_ADD(rows->chart, "marks", FIELD_NUMBER("row", rows->row),
		  FIELD_NUMBER("place", rows->place), FIELD_NUMBER("series", series),
		  FIELD_NUMBER("value", value.value), FIELD_NUMBER("low", value.low),
		  FIELD_NUMBER("high", value.high));
}
