"""Reads a workbook from standard input, and writes its sheets' names and cells to standard output.

This runs as a process of its own. A few kilobytes of spreadsheet can describe billions of cells, and
the reader would try to allocate them and abort; here that ends only this process.
"""

import pickle
import sys


def main(memory: int, most_cells: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    import fastexcel
    import polars as pl

    sheets: dict[str, bytes] | None = {}
    try:
        workbook = fastexcel.read_excel(sys.stdin.buffer.read())
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if (most_cells := most_cells - sheet.height * sheet.width) < 0:
                raise MemoryError
            if sheets is not None and sheet.width:
                sheets[name] = pl.DataFrame(sheet).write_ipc(None).getvalue()
    except fastexcel.FastExcelError:
        sheets = None
    pickle.dump(sheets, sys.stdout.buffer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
