from hateblur.training.normaliser.sources import read_sources


def test_training_reports_held_out_figures_and_writes_no_pickle(training):
    folder, figures = training
    assert figures["correction_f1_en"] > 80  # the reclaimed word is detected, but never corrected
    assert figures["detection_f1_en"] > 90
    assert {path.suffix for path in folder.iterdir()} == {".json", ".npz", ".onnx"}


def test_open_only_leaves_out_restricted_corpora(tmp_path):
    for name, file, content in [
        ("vi-teencode", "teencode.txt", "ctrai\tcon trai\n"),
        ("lexnorm-1.2", "corpus.v1.2.tweet", "1\npix\tOOV\tpictures\n"),
    ]:
        (tmp_path / name).mkdir()
        (tmp_path / name / file).write_text(content)
    assert read_sources(tmp_path, open_only=False).teen_code == {"ctrai": "con trai"}
    sources = read_sources(tmp_path, open_only=True)
    assert (sources.teen_code, sources.posts["en"]) == ({}, [[("pix", "pictures")]])
