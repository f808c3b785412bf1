import json


def test_n_for_a_difference_and_back(cli):
    found = json.loads(cli("power", "--difference", 0.2, "--sd", 1, "--json").out)
    assert (found["n"], found["difference"]) == (199, 0.2)
    assert cli("power", "--n", 199, "--sd", 1).out.startswith("199 items can detect a difference of 0.200")


def test_a_pilot_file(cli, tmp_path):
    (tmp_path / "pilot.csv").write_text("model,seed,acc\na,1,80\na,2,81\na,3,82\nb,1,70\nb,2,71\nb,3,72\n")
    assert "takes 6 runs for each model" in cli("power", tmp_path / "pilot.csv", "--difference", 2).out


def test_a_missing_option_is_named_as_a_flag(cli):
    assert cli("power", "--n", 10) == (2, "", "oneaway: Give one of --sd, --accuracy and a pilot's files.\n")
