import pytest
import torch

from hateblur import HateblurError
from hateblur.bundle import Bundle
from hateblur.cascade import Stages, Trace
from hateblur.tokens import framed
from hateblur.training.restore import restore
from hateblur_export import graphs
from hateblur_export.export import export


def test_torch_onnx_and_the_restored_weights_agree(tiny_run, tiny_bundle):
    bundle = Bundle.open(tiny_bundle)
    ids = tiny_run.encoder().tokenizer.encode("our coach was a clown online").ids
    trace = Trace(Stages(tiny_bundle, [stage.file for stage in bundle.manifest.stages]), ids)
    batch = torch.tensor([framed(ids)])
    for network in (tiny_run.network(), restore(bundle)):
        with torch.no_grad():
            assert trace.gate == pytest.approx(network.screen(batch)[0, 0].item(), abs=0.1)
            for stage, (_, reading) in enumerate(network(batch)):
                assert trace[stage].verdicts == pytest.approx(reading.verdicts[0].tolist(), abs=0.2)
                assert trace[stage].tokens == pytest.approx(reading.tokens[0].numpy(), abs=0.3)


def test_a_bundle_that_drifts_is_refused(tiny_run, tmp_path, monkeypatch):
    quantised = graphs.quantised

    def shifted(matrix, limit):
        integers, scales = quantised(matrix, limit)
        return integers[::-1], scales

    monkeypatch.setattr(graphs, "quantised", shifted)
    with pytest.raises(HateblurError, match="drifts"):
        export(tiny_run, tmp_path / "bundle")
    assert list(tmp_path.iterdir()) == []


def test_export_writes_over_nothing_unasked(tiny_run, tiny_bundle, tmp_path):
    with pytest.raises(HateblurError, match="not empty"):
        export(tiny_run, tiny_bundle)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(HateblurError, match="only a bundle"):
        export(tiny_run, tmp_path, overwrite=True)


def test_the_card_credits_the_corpora_and_carries_their_terms(tiny_bundle):
    card = (tiny_bundle / "MODEL_CARD.md").read_text()
    assert "| olid | Zampieri et al. 2019 |" in card
    assert "non-commercial" in card
