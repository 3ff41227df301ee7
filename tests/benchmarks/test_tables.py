from benchmarks import tables


def test_the_docs_show_every_table_of_the_committed_results():
    pages = "\n".join(page.read_text("utf-8") for page in tables.PAGES)
    assert [name for name, table in tables.tables().items() if table not in pages] == []
    assert tables.filled(pages) == pages


def test_an_outdated_table_is_replaced_and_the_text_around_it_is_kept():
    page = "Before\n\n<!-- table: hurry -->\n\n| old |\n| --- |\n\nAfter\n"
    assert tables.filled(page) == page.replace("| old |\n| --- |\n", tables.tables()["hurry"])
