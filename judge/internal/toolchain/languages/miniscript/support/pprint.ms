// pprint prints a value, with a list or map that is too long for one line
// spread over several.

show = function(value, label, indent)
	text = str(value)
	if value isa string and indent then text = """" + value + """"
	if value == null then text = "null"
	nested = value isa list or value isa map
	if not nested or (indent + label + text).len <= 72 or indent.len > 16 then
		print indent + label + text
	else if value isa list then
		print indent + label + "["
		for item in value
			show @item, "", indent + "  "
		end for
		print indent + "]"
	else
		print indent + label + "{"
		for key in value.indexes
			show value[key], str(key) + ": ", indent + "  "
		end for
		print indent + "}"
	end if
end function

globals.pprint = function(value)
	show @value, "", ""
end function
