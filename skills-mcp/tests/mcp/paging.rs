//! Cursors.

use rmcp::model::{ErrorCode, PaginatedRequestParams, ReadResourceDirectoryRequestParams};
use skills_runtime::Registry;

use crate::support::*;

fn names(count: usize) -> Vec<String> {
    (0..count).map(|n| format!("s{n:05}")).collect()
}

fn numbered(count: usize) -> Registry {
    registry(names(count).iter().map(|name| skill(name)))
}

fn after(cursor: Option<String>) -> Option<PaginatedRequestParams> {
    Some(PaginatedRequestParams::default().with_cursor(cursor))
}

#[tokio::test]
async fn every_skill_comes_once_in_few_enough_pages() {
    for (count, expected_pages) in [(0, 1), (100, 1), (101, 2), (6000, 40)] {
        let client = serve(&numbered(count)).await;
        let mut listed = Vec::new();
        let mut pages = 0;
        let mut cursor = None;
        while pages == 0 || cursor.is_some() {
            let page = client.list_skills(after(cursor)).await.unwrap();
            listed.extend(page.skills.iter().map(|entry| entry.name().to_owned()));
            pages += 1;
            cursor = page.next_cursor;
        }
        assert_eq!((listed, pages), (names(count), expected_pages));
        assert_eq!(client.list_all_resources().await.unwrap().len(), count);
    }
}

#[tokio::test]
async fn a_cursor_outlives_its_skill_and_its_connection() {
    let registry = numbered(102);
    let cursor = serve(&registry).await.list_skills(None).await.unwrap().next_cursor;
    registry.remove("s00000");
    registry.remove("s00099");
    let rest = serve(&registry).await.list_skills(after(cursor)).await.unwrap().skills;
    assert_eq!(rest.iter().map(|entry| entry.name()).collect::<Vec<_>>(), ["s00100", "s00101"]);
}

#[tokio::test]
async fn a_page_of_omitted_skills_still_leads_to_the_next() {
    let omitted = names(100).into_iter().map(|name| skill(&format!("{name}é")));
    let client = serve(&registry(omitted.chain([skill("z")]))).await;
    assert_eq!(listed_names(&client).await, ["z"]);
}

#[tokio::test]
async fn a_directory_is_paged_and_its_cursor_fits_no_other_listing() {
    let wide =
        names(150).iter().fold(skill("a"), |skill, name| skill.resource(format!("d/{name}"), b""));
    let client = serve(&registry([wide])).await;
    let request = ReadResourceDirectoryRequestParams::new;
    let first = client.read_resource_directory(request("skill://a/d")).await.unwrap();
    let cursor = first.next_cursor.unwrap();
    let last =
        client.read_resource_directory(request("skill://a/d").with_cursor(&cursor)).await.unwrap();
    assert_eq!((first.resources.len(), last.next_cursor), (100, None));
    let children = first.resources.into_iter().chain(last.resources);
    assert_eq!(children.map(|child| child.name).collect::<Vec<_>>(), names(150));

    for bad in [&cursor, "nonsense", "!", ""] {
        let codes = [
            code(client.list_skills(after(Some(bad.into()))).await),
            code(client.list_resources(after(Some(bad.into()))).await),
            code(client.list_tools(after(Some(bad.into()))).await),
            code(client.read_resource_directory(request("skill://a").with_cursor(bad)).await),
        ];
        assert_eq!(codes, [ErrorCode::INVALID_PARAMS; 4], "{bad:?}");
    }
}
