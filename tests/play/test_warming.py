from firstmove.play import warming


def test_one_install_being_compiled_says_nothing_of_another(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTMOVE_CACHE", str(tmp_path))
    warming._marker().touch()
    assert warming.is_warm()
    for name, other in {"PACKAGE": tmp_path, "version": lambda _: "0.1"}.items():
        with monkeypatch.context() as patch:
            patch.setattr(warming, name, other)
            assert not warming.is_warm()
