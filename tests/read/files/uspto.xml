<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45-2014-04-03.dtd" [ ]>
<us-patent-grant lang="EN" country="US" date-publ="20211019">
<us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>09000001</doc-number><kind>B2</kind></document-id></publication-reference>
<application-reference><document-id><country>US</country><doc-number>16000001</doc-number><date>20181226</date></document-id></application-reference>
<priority-claims><priority-claim><country>JP</country><date>20170704</date></priority-claim><priority-claim><date>20170102</date></priority-claim></priority-claims>
<classifications-ipcr><classification-ipcr><section>A</section><class>01</class><subclass>B</subclass><main-group>1</main-group><subgroup>24</subgroup></classification-ipcr></classifications-ipcr>
<classifications-cpc><main-cpc><classification-cpc>
<cpc-version-indicator><date>20130101</date></cpc-version-indicator>
<section>A</section><class>01</class><subclass>B</subclass><main-group>1</main-group><subgroup>243</subgroup>
</classification-cpc></main-cpc></classifications-cpc>
<invention-title>R&amp;D cart</invention-title>
<us-references-cited><us-citation><patcit><document-id><country>US</country><doc-number>2015/0000001</doc-number><kind>A1</kind></document-id></patcit>
<classification-cpc-text>H04L 9/32</classification-cpc-text></us-citation></us-references-cited>
<us-parties><inventors><inventor><addressbook><last-name>One</last-name><first-name>Inventor</first-name></addressbook></inventor></inventors></us-parties>
<assignees><assignee><addressbook><orgname>Acme &amp; Sons</orgname><address><country>JP</country></address></addressbook></assignee></assignees>
</us-bibliographic-data-grant>
<abstract><p>A cart for H<sub>2</sub>O at 5&#xb0;.</p></abstract>
<description><?BRFSUM end="lead"?><heading>FIELD</heading><p>Carts, as in <figref>FIG. <b>1</b></figref>.</p></description>
<claims><claim><claim-text>1. A cart with:
<claim-text>a wheel.</claim-text></claim-text></claim><claim><claim-text>2. The cart of <claim-ref>claim 1</claim-ref>.</claim-text></claim></claims>
</us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<sequence-cwu><s400>acgt</s400></sequence-cwu>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN" date-publ="20130416"><us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>D0600001</doc-number><kind>S1</kind></document-id></publication-reference>
<invention-title>Lamp</invention-title>
</us-bibliographic-data-grant></us-patent-grant>
