<worksheet><dimension ref="A1:C4"/><sheetData>
<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c><c t="str"><f>A1</f><v>More</v></c></row>
<row r="2"><c r="A2" t="inlineStr"><is><t>1-4</t></is></c><c r="B2"><v>1.5</v></c><c s="2"><v>0.125</v></c></row>
<row r="3"><c r="A3"><v>5</v></c><c r="B3" t="b"><v>1</v></c><c s="1"><v>45721</v></c></row>
<row><c><v>6</v></c><c/></row>
</sheetData><mergeCells><mergeCell ref="B3:B4"/></mergeCells></worksheet>
