"""Hands a directed Edit to a host."""

from linecut.edit import Edit
from linecut.exports import Host


def send_to(host: Host, edit: Edit) -> tuple[str, ...]:
    """Returns what to tell the user."""
    if host == "premiere":
        from linecut_premiere import places, read_request, send

        request = read_request(places.exchange_folder() / places.REQUEST)
        return (*send(edit, request), f"Sent {edit.name} to Premiere.")

    from linecut_resolve import deliver

    delivery = deliver(edit, sized=True)
    return (*delivery.notes, delivery.said)
