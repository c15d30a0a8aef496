<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE ep-patent-document PUBLIC "-//EPO//EP PATENT DOCUMENT 1.5.1//EN" "ep-patent-document-v1-5-1.dtd">
<ep-patent-document lang="de" country="EP" doc-number="3000001" kind="B1" date-publ="20210707">
<SDOBI><B200><B220><date>20160829</date></B220></B200><B500>
<B510EP><classification-ipcr><text>B65D  51/18        20060101AFI20191003BHEP</text></classification-ipcr></B510EP>
<B540><B541>de</B541><B542>VERSCHLUSS</B542><B541>en</B541><B542>CLOSURE</B542><B541>fr</B541><B542>FERMETURE</B542></B540>
<B560><B561><text>WO-A1-2014/000001</text></B561></B560></B500>
<B700><B730><B731><snm>Beta GmbH</snm><adr><ctry>DE</ctry></adr></B731></B730></B700></SDOBI>
<claims lang="de"><claim><claim-text>Verschluss mit Magnet.</claim-text></claim></claims>
<claims lang="en"><claim><claim-text>A closure with a magnet.</claim-text></claim></claims>
</ep-patent-document>
