from firstmove.play import warming


def test_one_install_being_compiled_says_nothing_of_another(tmp_path, monkeypatch):
    monkeypatch.setattr(warming, "kernel_folder", lambda: tmp_path)
    warming._marker().touch()
    assert warming.is_warm()
    monkeypatch.setattr(warming, "PACKAGE", tmp_path)
    assert not warming.is_warm()
