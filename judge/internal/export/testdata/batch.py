"""Runs one of the exported programs on many requests: a JSON list in, and one of verdicts out."""

import base64
import importlib
import json
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, "support")
program = importlib.import_module(sys.argv[1])


def input_validator(request):
    def why_not(data):
        try:
            program.validate(request["Description"], base64.b64decode(data or ""))
        except program.Invalid as error:
            return str(error)
        return ""

    return [why_not(data) for data in request["Inputs"]]


def output_validator(request):
    output, answer = (program.decode(base64.b64decode(request[key] or "")) for key in ("Output", "Answer"))
    if request["Parts"]:
        return [json.dumps(program.find_parts(request["Parts"], output), ensure_ascii=False, separators=(",", ":"))]
    return [program.Comparison(dict(arg.split("=") for arg in request["Args"]))(output, answer)]


json.dump([globals()[sys.argv[1]](request) for request in json.load(sys.stdin)], sys.stdout)
