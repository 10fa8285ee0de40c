from scripts import dsl_reference


def test_the_stub_is_current():
    assert dsl_reference.STUB.read_text() == dsl_reference.stub(), "run scripts/generate-dsl"


def test_the_reference_page_is_current():
    assert dsl_reference.PAGE.read_text() == dsl_reference.page(), "run scripts/generate-dsl"
